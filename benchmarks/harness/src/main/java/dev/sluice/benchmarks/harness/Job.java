package dev.sluice.benchmarks.harness;

import dev.sluice.benchmarks.tasks.Read;
import dev.sluice.benchmarks.tasks.Write;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A timed job: an input, an operation on it, and the engines that run it. */
final class Job {
  /** Selects a job's input. */
  interface InputSelector {
    Input selectInput(Inputs inputs) throws IOException;
  }

  final String name;
  final String description;
  final InputSelector inputSelector;

  /** Null for a job that only plans its read. */
  @Nullable Write write;

  @Nullable Query query;

  /** The expression that replaces each of some columns. None references another's result. */
  Map<String, String> expressions = Map.of();

  /** {@link #expressions} in Polars's SQL. */
  Map<String, String> polarsExpressions = Map.of();

  /** The key columns, if the write is an upsert. */
  List<String> upsertKey = List.of();

  /**
   * The Delta table that an upsert's output starts as. Plain Parquet starts as its data files, and
   * a database table as the rows of a query.
   */
  @Nullable InputSelector initialOutput;

  List<Engine> engines = List.of(Engine.SLUICE, Engine.SPARK, Engine.DUCKDB, Engine.POLARS);
  UnaryOperator<Read> sparkRead = UnaryOperator.identity();
  UnaryOperator<Write> sparkWrite = UnaryOperator.identity();
  UnaryOperator<Write> polarsWrite = UnaryOperator.identity();
  String sluiceJvmFlags = "";
  double scaleFactor = 1;
  boolean isOutputOrdered;

  /** The name of a job with less data, whose run time this job's is compared with. */
  @Nullable String smallerJobName;

  Job(String name, String description, InputSelector inputSelector) {
    this.name = name;
    this.description = description;
    this.inputSelector = inputSelector;
  }

  Job withWrite(Write output) {
    write = output;
    return this;
  }

  Job withQuery(String template, TableSchema resultSchema) {
    return withQuery(new Query.Template(template, resultSchema));
  }

  Job withQuery(Query newQuery) {
    query = newQuery;
    return this;
  }

  /** Makes the order of the output rows part of the check. */
  Job withOrderedOutput() {
    isOutputOrdered = true;
    return this;
  }

  Job withExpressions(Map<String, String> expressionsByColumn) {
    expressions = new TreeMap<>(expressionsByColumn);
    polarsExpressions = new TreeMap<>(expressionsByColumn);
    return this;
  }

  /**
   * Replaces an expression whose result differs in Polars. Call it after {@link #withExpressions}.
   */
  Job withPolarsExpression(String column, String expression) {
    polarsExpressions.put(column, expression);
    return this;
  }

  /** Returns {@code column=expression} for each of {@link #expressions}. */
  List<String> listColumnAssignments() {
    return expressions.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + entry.getValue())
        .toList();
  }

  Job withUpsert(InputSelector storedTable, String... key) {
    initialOutput = storedTable;
    upsertKey = List.of(key);
    return this;
  }

  Job withEngines(Engine... supportedEngines) {
    engines = List.of(supportedEngines);
    return this;
  }

  /** Runs the job through the command line, the library and Flink, and on {@code peers}. */
  Job withEntryPointsAndPeers(Engine... peers) {
    engines =
        Stream.concat(
                Stream.of(Engine.SLUICE, Engine.SLUICE_LIBRARY, Engine.SLUICE_FLINK),
                Stream.of(peers))
            .toList();
    return this;
  }

  /** Sets read options that Spark needs for correct results or best performance. */
  Job withSparkRead(UnaryOperator<Read> mapper) {
    sparkRead = mapper;
    return this;
  }

  /** Sets write options that Spark needs for best performance. */
  Job withSparkWrite(UnaryOperator<Write> mapper) {
    sparkWrite = mapper;
    return this;
  }

  /** Sets write options that Polars needs for best performance. */
  Job withPolarsWrite(UnaryOperator<Write> mapper) {
    polarsWrite = mapper;
    return this;
  }

  /** Limits the heap of Sluice only. */
  Job withOneGigabyteHeap() {
    sluiceJvmFlags = "-Xmx1g";
    return this;
  }

  Job withScaleFactor(double factor) {
    scaleFactor = factor;
    return this;
  }

  Job withSmallerJob(String jobName) {
    smallerJobName = jobName;
    return this;
  }

  /** Returns a DuckDB query for the expected output rows. */
  String buildExpectedQuery(Input input) {
    if (!expressions.isEmpty()) {
      StringJoiner items = new StringJoiner(", ");
      expressions.forEach((column, expression) -> items.add(expression + " AS " + column));
      return "SELECT * REPLACE (" + items + ") FROM (" + input.buildExpectedQuery() + ")";
    }
    return query == null ? input.buildExpectedQuery() : query.toDuckDbSql(input);
  }

  /** Returns the expected output columns. */
  TableSchema getOutputSchema(Input input) {
    return query == null
        ? input.table().selectColumns(input.read().select())
        : query.getResultSchema(input);
  }
}
