package dev.sluice.benchmarks.harness;

import dev.sluice.benchmarks.tasks.Read;
import dev.sluice.benchmarks.tasks.Task;
import dev.sluice.benchmarks.tasks.Write;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** One job at one scale: runs it on any engine and verifies the output. */
final class Trial {
  /** Formats that DuckDB cannot read, which Spark verifies instead. */
  private static final Set<String> SPARK_VERIFIED_FORMATS = Set.of("orc", "avro", "xml");

  private static final String DELTA_LOG = "_delta_log";

  private final Workspace workspace;
  private final Job job;
  private final Inputs inputs;
  private final Input input;
  private final Path outputDirectory;
  private final @Nullable Read initialOutput;

  /** Generates the job's input unless it is cached. */
  Trial(Workspace workspace, Job job, double scale) throws IOException {
    this.workspace = workspace;
    this.job = job;
    inputs = workspace.getInputs(scale);
    input = job.inputSelector.selectInput(inputs);
    initialOutput = job.initialOutput == null ? null : job.initialOutput.selectInput(inputs).read();
    outputDirectory = workspace.resetScratchPath("output");
  }

  /** Reads the input once, so that no engine's run time includes disk reads. */
  void warmPageCache() throws IOException {
    if (!input.read().format().equals("jdbc")) {
      ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
      for (Path file : listDataFiles(Path.of(input.read().location()))) {
        try (FileChannel channel = FileChannel.open(file)) {
          while (channel.read(buffer) >= 0) {
            buffer.clear();
          }
        }
      }
    }
  }

  /** Deletes the previous output, then runs the job as one process. */
  ProcessRunner.ProcessResult run(Engine engine) throws IOException {
    deleteOutput();
    if (initialOutput != null && initialOutput.format().equals("jdbc")) {
      workspace.postgres.createOutput(
          Objects.requireNonNull(initialOutput.options().get("query")), job.upsertKey);
    } else if (initialOutput != null) {
      boolean isDelta = createTask(engine).usesFormat("delta");
      FileUtils.copyDirectory(
          Path.of(initialOutput.location()).toFile(),
          outputDirectory.toFile(),
          file -> isDelta || !file.getName().equals(DELTA_LOG));
    }
    return workspace.processRunner.run(
        buildCommand(engine), Map.of("SLUICE_JAVA_OPTS", job.sluiceJvmFlags));
  }

  /** Returns the kind of task and its formats, which determine the launcher's AOT cache. */
  String describeFormats() {
    return (job.query == null ? "copy " : "query ")
        + input.read().format()
        + (job.write == null ? "" : " to " + job.write.format());
  }

  /** Whether the output is verified through {@link #retainOutput}, not {@link #verifyOutput}. */
  boolean isVerifiedBySpark() {
    return job.write != null && SPARK_VERIFIED_FORMATS.contains(job.write.format());
  }

  /** Moves the last run's output to {@code directory}, for Spark to verify later. */
  SparkVerificationQueue.Entry retainOutput(Path directory) throws IOException {
    FileUtils.moveDirectory(outputDirectory.toFile(), directory.toFile());
    // Otherwise the kernel would write its dirty pages during a later timed run.
    for (Path file : listDataFiles(directory)) {
      try (FileChannel channel = FileChannel.open(file)) {
        channel.force(false);
      }
    }
    String format = Objects.requireNonNull(job.write).format();
    Read output =
        format.equals("xml")
            ? Inputs.createXmlRead(directory, job.getOutputSchema(input))
            : Read.of(format, directory);
    return new SparkVerificationQueue.Entry(new Task.Describe(output), getExpectedFingerprint());
  }

  /** Throws unless the last run wrote exactly the expected rows, or planned every file. */
  void verifyOutput(ProcessRunner.ProcessResult processResult) throws IOException {
    Write write = job.write;
    if (write == null) {
      long expectedFileCount = inputs.getManyFilesCount();
      if (!processResult
          .output()
          .replace(",", "")
          .contains("Files: " + expectedFileCount + " kept")) {
        throw new BenchmarkException(
            "The plan does not count " + expectedFileCount + " files:\n" + processResult.output());
      }
    } else {
      BenchmarkException.checkEqual(
          "The rows",
          getExpectedFingerprint(),
          computeOutputFingerprint(
              Files.exists(outputDirectory.resolve(DELTA_LOG)) ? "delta" : write.format()));
    }
  }

  /** Returns the cached fingerprint of the expected rows, or "" if the job writes nothing. */
  String getExpectedFingerprint() throws IOException {
    Write write = job.write;
    if (write == null) {
      return "";
    } else if (isVerifiedBySpark()) {
      Task describe = new Task.Describe(input.read());
      return readCachedValue(
          describe, path -> Files.writeString(path, workspace.runSparkTasks(describe)));
    }
    String sql = buildFingerprintQuery(job.buildExpectedQuery(input), job.getOutputSchema(input));
    return readCachedValue(sql, path -> Files.writeString(path, DuckDb.execute(sql)));
  }

  /** Returns the total size of the last run's data files. */
  long getOutputBytes() throws IOException {
    return listDataFiles(outputDirectory).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  void deleteOutput() throws IOException {
    workspace.resetScratchPath("output");
    if (job.write != null && job.write.format().equals("jdbc")) {
      workspace.postgres.dropOutput();
    }
  }

  private List<String> buildCommand(Engine engine) throws IOException {
    Commands commands = workspace.getCommands(engine);
    Task task = createTask(engine);
    return switch (engine) {
      case SLUICE, BASELINE -> buildLauncherCommand(commands, task);
      case SLUICE_LIBRARY ->
          commands.buildLibraryCommand(
              task, Commands.concat(List.of(job.name), job.listColumnAssignments()));
      case SLUICE_FLINK, BASELINE_FLINK ->
          Commands.concat(buildLauncherCommand(commands, task), List.of("--runner", "flink"));
      case SLUICE_ROWS, BASELINE_ROWS ->
          commands.buildBeamCommand(
              "SluiceRows", Commands.concat(commands.writeTaskFile(task), List.of(job.name)));
      case BEAM -> commands.buildStockBeamCommand(task);
      case SPARK -> commands.buildSparkTasksCommand(task);
      case POLARS -> Polars.buildCopyCommand(workspace, (Task.Copy) task, job.polarsExpressions);
      case DUCKDB ->
          commands.buildDuckDbCommand(
              DuckDb.buildCopyStatement(
                  job.buildExpectedQuery(new Input(input.table(), input.read())),
                  Objects.requireNonNull(job.write).to(outputDirectory)));
    };
  }

  private List<String> buildLauncherCommand(Commands commands, Task task) {
    return Commands.concat(
        commands.buildSluiceCommand(task),
        job.listColumnAssignments().stream().map("--with-column="::concat).toList());
  }

  private Task createTask(Engine engine) throws IOException {
    Read read = engine == Engine.SPARK ? job.sparkRead.apply(input.read()) : input.read();
    Write write = job.write;
    if (write == null) {
      return new Task.Plan(read);
    }
    write = write.to(write.format().equals("jdbc") ? workspace.postgres.getUrl() : outputDirectory);
    if (engine == Engine.SPARK) {
      write = job.sparkWrite.apply(write);
    } else if (engine == Engine.POLARS) {
      write = job.polarsWrite.apply(write);
    }
    if (!job.upsertKey.isEmpty()) {
      return new Task.Upsert(read, write, job.upsertKey);
    }
    Query query = job.query;
    return query == null
        ? new Task.Copy(read, write)
        : new Task.Query(query.toSql(input.withRead(read)), write);
  }

  private String computeOutputFingerprint(String format) throws IOException {
    TableSchema columns = job.getOutputSchema(input);
    if (format.equals("delta") || format.equals("iceberg")) {
      // Spark, with the format's own runtime, exports the table for DuckDB.
      Path export = workspace.resetScratchPath("export");
      workspace.runSparkTasks(
          new Task.Copy(Read.of(format, outputDirectory), Write.of("parquet").to(export)));
      return DuckDb.execute(
          DuckDb.buildFingerprintQuery(
              DuckDb.buildSelectQuery(Read.of("parquet", export), columns), columns));
    }
    Read outputRead = Inputs.createTypedRead(format, outputDirectory, columns);
    if (format.equals("jdbc")) {
      Path exportFile = workspace.resetScratchPath("export.csv");
      workspace.postgres.exportOutput(exportFile);
      outputRead = Inputs.createTypedRead("csv", exportFile, columns);
    }
    return DuckDb.execute(
        buildFingerprintQuery(DuckDb.buildSelectQuery(outputRead, columns), columns));
  }

  private String buildFingerprintQuery(String query, TableSchema columns) {
    return job.isOutputOrdered
        ? DuckDb.buildFingerprintQuery(
            "SELECT *, row_number() OVER () AS row_index FROM (" + query + ")",
            columns.withColumn(new TableSchema.Column("row_index", "BIGINT", "BIGINT")))
        : DuckDb.buildFingerprintQuery(query, columns);
  }

  private String readCachedValue(Object cacheKey, Workspace.PathGenerator generator)
      throws IOException {
    UUID keyHash = UUID.nameUUIDFromBytes(cacheKey.toString().getBytes(StandardCharsets.UTF_8));
    return Files.readString(workspace.getOrGenerate("truth/" + keyHash, generator));
  }

  /** Lists the files under {@code root}, excluding checksums, markers and commit records. */
  private static List<Path> listDataFiles(Path root) throws IOException {
    if (!Files.exists(root)) {
      return List.of();
    }
    Pattern hiddenPattern = Pattern.compile("(^|/)[._]");
    try (Stream<Path> paths = Files.walk(root)) {
      return paths
          .filter(Files::isRegularFile)
          .filter(file -> !hiddenPattern.matcher(root.relativize(file).toString()).find())
          .toList();
    }
  }
}
