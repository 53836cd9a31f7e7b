package dev.sluice.benchmarks.harness;

import static dev.sluice.benchmarks.harness.Engine.BEAM;
import static dev.sluice.benchmarks.harness.Engine.DUCKDB;
import static dev.sluice.benchmarks.harness.Engine.POLARS;
import static dev.sluice.benchmarks.harness.Engine.SLUICE;
import static dev.sluice.benchmarks.harness.Engine.SLUICE_FLINK;
import static dev.sluice.benchmarks.harness.Engine.SLUICE_LIBRARY;
import static dev.sluice.benchmarks.harness.Engine.SLUICE_ROWS;
import static dev.sluice.benchmarks.harness.Engine.SPARK;

import dev.sluice.benchmarks.tasks.BucketSpec;
import dev.sluice.benchmarks.tasks.Write;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every timed job. */
final class Jobs {
  private static final Write PARQUET = Write.of("parquet");
  private static final Write CSV = Write.of("csv").withOption("header", true);
  private static final Write JSON = Write.of("json");
  private static final Write ORC = Write.of("orc").withOption("compression", "zstd");
  private static final Write AVRO = Write.of("avro").withOption("compression", "snappy");
  private static final Write BY_SHIP_MODE = PARQUET.withPartitionBy("l_shipmode");

  /** The predicate of both pipelines' DoFns. It is not pushed down to either pipeline's read. */
  private static final String DOFN_PREDICATE =
      "NOT (l_returnflag = 'R' AND l_quantity > 45 AND l_shipdate < DATE '1993-01-01')";

  private static final String FOUR_MONTH_PREDICATE =
      "l_shipdate >= DATE '1995-01-01' AND l_shipdate < DATE '1995-05-01'";

  /** Each has the same meaning in Spark SQL and in DuckDB. */
  private static final Map<String, String> CLEANSING_EXPRESSIONS =
      Map.of(
          "l_comment", "lower(trim(l_comment))",
          "l_shipinstruct", "replace(l_shipinstruct, ' ', '_')",
          "l_returnflag", "nullif(l_returnflag, 'N')",
          "l_extendedprice", "CAST(round(l_extendedprice * (1 - l_discount), 2) AS DECIMAL(15,2))",
          "l_quantity", "CASE WHEN l_quantity > 45 THEN 45 ELSE l_quantity END",
          "l_commitdate", "greatest(l_commitdate, l_shipdate)");

  /**
   * Polars rounds half to even, and a product to its operands' scale. Widening the price and adding
   * 0.00001 rounds half up, as the other engines do.
   */
  private static final String POLARS_NET_PRICE =
      "CAST(CAST(l_extendedprice AS DECIMAL(18,5)) * (1 - l_discount)"
          + " + CAST('0.00001' AS DECIMAL(5,5)) AS DECIMAL(15,2))";

  private Jobs() {}

  static List<Job> listAll() {
    return Stream.of(
            listLineitemJobs(),
            List.of(createUpsertJob("upsert", "parquet"), createUpsertJob("upsert-delta", "delta")),
            listTableJobs("delta"),
            listTableJobs("iceberg"),
            listQueryJobs(),
            TpchJobs.listAll(),
            listDataVariantJobs())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Job> listLineitemJobs() {
    return List.of(
        new Job("main", "lineitem CSV to Parquet by ship mode", Inputs::getCsv)
            .withWrite(BY_SHIP_MODE)
            .withEngines(SLUICE, SLUICE_FLINK, SPARK, DUCKDB, POLARS),
        new Job("rows", "the main job through a user's DoFn, on Flink", Jobs::getDoFnInput)
            .withWrite(BY_SHIP_MODE)
            .withSparkRead(read -> read.withFilter(DOFN_PREDICATE))
            .withEngines(SLUICE_ROWS, BEAM, SPARK),
        new Job("plain-copy", "lineitem CSV to Parquet", Inputs::getCsv)
            .withWrite(PARQUET)
            .withEntryPointsAndPeers(DUCKDB, POLARS),
        new Job("cleanse", "the plain copy with six cleansing expressions", Inputs::getCsv)
            .withWrite(PARQUET)
            .withExpressions(CLEANSING_EXPRESSIONS)
            .withPolarsExpression("l_extendedprice", POLARS_NET_PRICE)
            .withEntryPointsAndPeers(DUCKDB, POLARS),
        new Job("map-batches", "the same six in Java, with mapBatches", Inputs::getCsv)
            .withWrite(PARQUET)
            .withExpressions(CLEANSING_EXPRESSIONS)
            .withPolarsExpression("l_extendedprice", POLARS_NET_PRICE)
            .withEngines(SLUICE_LIBRARY, DUCKDB, POLARS),
        new Job("six-rows", "six orders, CSV to Parquet by status", Inputs::getSixOrders)
            .withWrite(PARQUET.withPartitionBy("status")),
        new Job("small-heap", "the main job in a 1 GB heap", Inputs::getCsv)
            .withWrite(BY_SHIP_MODE)
            .withOneGigabyteHeap()
            .withEngines(SLUICE),
        new Job("ten-times", "ten times the data in a 1 GB heap", Inputs::getCsv)
            .withWrite(BY_SHIP_MODE)
            .withOneGigabyteHeap()
            .withScaleFactor(10)
            .withSmallerJob("small-heap")
            .withEngines(SLUICE),
        new Job("ship-date", "CSV to Parquet in 2,500 directories, in a 1 GB heap", Inputs::getCsv)
            .withWrite(PARQUET.withPartitionBy("l_shipdate"))
            .withOneGigabyteHeap()
            .withSparkWrite(write -> write.withRepartition("l_shipdate"))
            .withPolarsWrite(write -> write.withRepartition("l_shipdate")),
        new Job("to-csv", "Parquet to CSV", Inputs::getParquet).withWrite(CSV),
        new Job("to-json", "Parquet to JSON Lines", Inputs::getParquet).withWrite(JSON),
        new Job("to-orc", "Parquet to ORC", Inputs::getParquet)
            .withWrite(ORC)
            .withEngines(SLUICE, SPARK),
        new Job("to-avro", "Parquet to Avro", Inputs::getParquet)
            .withWrite(AVRO)
            .withEngines(SLUICE, SPARK),
        new Job("to-xml", "Parquet to XML", Inputs::getParquet)
            .withScaleFactor(0.25)
            .withWrite(Write.of("xml").withOption("rowTag", "ROW"))
            .withEntryPointsAndPeers(SPARK),
        new Job("from-xml", "XML to Parquet", Inputs::getXml)
            .withScaleFactor(0.25)
            .withWrite(PARQUET)
            .withEntryPointsAndPeers(SPARK),
        new Job("infer", "CSV with no schema to Parquet", Inputs::getCsvWithoutSchema)
            .withWrite(PARQUET),
        new Job("from-json", "JSON Lines to Parquet", Inputs::getJson).withWrite(PARQUET),
        new Job("nested-json", "nested JSON Lines to Parquet", Inputs::getNestedJson)
            .withWrite(PARQUET),
        new Job(
                "multiline",
                "CSV with quoted line breaks and non-ASCII text",
                Inputs::getMultilineCsv)
            .withWrite(PARQUET)
            .withSparkRead(read -> read.withOption("multiLine", true)),
        new Job("small-files", "2,000 CSV files to Parquet", Inputs::getSmallCsvFiles)
            .withWrite(PARQUET),
        new Job("from-parquet", "Parquet to Parquet by ship mode", Inputs::getParquet)
            .withWrite(BY_SHIP_MODE),
        createPartitionedReadJob("from-partitioned", "parquet")
            .withEngines(SLUICE, SPARK, DUCKDB, POLARS),
        new Job("filter", "5% of Parquet rows and three columns", Jobs::getFilteredInput)
            .withWrite(PARQUET),
        new Job("from-orc", "ORC to Parquet", Inputs::getOrc)
            .withWrite(PARQUET)
            .withEngines(SLUICE, SPARK),
        new Job("from-avro", "Avro to Parquet", Inputs::getAvro)
            .withWrite(PARQUET)
            .withEngines(SLUICE, SPARK),
        new Job("plan-small", "plan a read of 5,000 files in 500 directories", Inputs::getManyFiles)
            .withScaleFactor(0.1)
            .withEngines(SLUICE, SPARK),
        new Job("plan", "plan a read of 50,000 files in 5,000 directories", Inputs::getManyFiles)
            .withSmallerJob("plan-small")
            .withEngines(SLUICE, SPARK),
        new Job("from-postgres", "PostgreSQL to Parquet", Inputs::getPostgres)
            .withWrite(PARQUET)
            .withSparkRead(read -> read.withOption("fetchsize", 10_000))
            .withEngines(SLUICE, SPARK),
        new Job("to-postgres", "Parquet to a new PostgreSQL table", Inputs::getParquet)
            .withWrite(Write.of("jdbc").withOption("dbtable", Postgres.OUTPUT_TABLE))
            .withSparkWrite(Jobs::enableBatchedInserts)
            .withEngines(SLUICE, SPARK),
        new Job(
                "upsert-postgres",
                "upsert 10% of lineitem into PostgreSQL",
                Inputs::getChangedTenth)
            .withWrite(Write.of("jdbc").withOption("dbtable", Postgres.OUTPUT_TABLE))
            .withUpsert(Inputs::getPostgresBeforeUpsert, "l_orderkey", "l_linenumber")
            .withSparkWrite(Jobs::enableBatchedInserts)
            .withEngines(SLUICE, SPARK),
        new Job("buckets", "Parquet to 8 sorted buckets, in a 1 GB heap", Inputs::getParquet)
            .withWrite(
                PARQUET.withBuckets(
                    new BucketSpec("lineitem", 8, List.of("l_partkey"), List.of("l_partkey"))))
            .withOneGigabyteHeap()
            .withEngines(SLUICE, SPARK));
  }

  /** Their plain Parquet counterparts are {@code main} and {@code from-partitioned}. */
  private static List<Job> listTableJobs(String format) {
    // Beam's DeltaIO cannot write.
    Engine[] peers = format.equals("iceberg") ? new Engine[] {SPARK, BEAM} : new Engine[] {SPARK};
    return List.of(
        new Job("to-" + format, "lineitem CSV to " + format + " by ship mode", Inputs::getCsv)
            .withWrite(Write.of(format).withPartitionBy("l_shipmode"))
            .withEntryPointsAndPeers(peers),
        createPartitionedReadJob("from-" + format, format).withEntryPointsAndPeers(peers));
  }

  private static Write enableBatchedInserts(Write write) {
    return write.withOption("batchsize", 10_000).withOption("reWriteBatchedInserts", true);
  }

  private static Job createUpsertJob(String name, String format) {
    return new Job(
            name, "upsert 1% of lineitem into " + format + " by ship month", Inputs::getChangedRows)
        .withWrite(Write.of(format))
        .withUpsert(Inputs::getMonthlyTable, "l_orderkey", "l_linenumber")
        .withSparkWrite(write -> Write.of("delta").to(write.location()))
        .withEntryPointsAndPeers(SPARK);
  }

  private static Job createPartitionedReadJob(String name, String format) {
    return new Job(
            name,
            "all of a partitioned " + format + " table to Parquet",
            inputs -> inputs.getPartitioned(format))
        .withWrite(PARQUET)
        .withEngines(SLUICE, SPARK);
  }

  private static List<Job> listQueryJobs() {
    return List.of(
        new Job("sql-summary", "sums of lineitem in four groups", Inputs::getParquet)
            .withQuery(
                "SELECT l_returnflag, l_linestatus, SUM(l_quantity) AS quantity,"
                    + " SUM(l_extendedprice * (1 - l_discount)) AS revenue, COUNT(*) AS items FROM %s"
                    + " WHERE l_shipdate <= DATE '1998-09-02' GROUP BY l_returnflag, l_linestatus",
                TableSchema.of(
                    "l_returnflag STRING",
                    "l_linestatus STRING",
                    "quantity DECIMAL(25,2)",
                    "revenue DECIMAL(38,4)",
                    "items BIGINT"))
            .withWrite(PARQUET)
            .withEntryPointsAndPeers(SPARK, DUCKDB),
        new Job("sql-join", "lineitem joined to its orders' totals", Inputs::getParquet)
            .withQuery(
                "SELECT l.l_orderkey, l.l_linenumber, o.total FROM %1$s l JOIN"
                    + " (SELECT l_orderkey, SUM(l_quantity) AS total FROM %1$s GROUP BY l_orderkey) o"
                    + " ON l.l_orderkey = o.l_orderkey",
                TableSchema.of("l_orderkey BIGINT", "l_linenumber INT", "total DECIMAL(25,2)"))
            .withWrite(PARQUET)
            .withEntryPointsAndPeers(SPARK, DUCKDB),
        new Job("sql", "one country's sales, summed by customer", Inputs::getSales)
            .withQuery(
                "SELECT customer_id, SUM(amount) AS total FROM %s"
                    + " WHERE country = 'US' GROUP BY customer_id",
                TableSchema.of("customer_id BIGINT", "total DECIMAL(25,2)"))
            .withWrite(PARQUET)
            .withEntryPointsAndPeers(SPARK, DUCKDB));
  }

  /** Jobs whose inputs differ from lineitem, each on all of Sluice's entry points. */
  private static List<Job> listDataVariantJobs() {
    return List.of(
        createCopyJob(
            "wide",
            "CSV of 300 columns",
            inputs -> inputs.getSynthetic(SyntheticDataset.WIDE, "csv")),
        createCopyJob(
            "long-text",
            "CSV with 4 KB of text a row",
            inputs -> inputs.getSynthetic(SyntheticDataset.LONG_TEXT, "csv")),
        createCopyJob(
            "sparse",
            "CSV that is 95% nulls",
            inputs -> inputs.getSynthetic(SyntheticDataset.SPARSE, "csv")),
        createCopyJob(
            "readings",
            "CSV of doubles and timestamps",
            inputs -> inputs.getSynthetic(SyntheticDataset.READINGS, "csv")),
        createCopyJob(
            "deep",
            "deeply nested JSON Lines",
            inputs -> inputs.getSynthetic(SyntheticDataset.DEEP, "json")),
        createCopyJob(
                "skewed",
                "CSV into 200 directories, 90% in one",
                inputs -> inputs.getSynthetic(SyntheticDataset.SKEWED, "csv"))
            .withWrite(PARQUET.withPartitionBy("tenant")),
        createCopyJob("compact", "5,000 small Parquet files", Inputs::getSmallParquetFiles),
        createCopyJob(
            "from-gzip", "lineitem as CSV in gzip", inputs -> inputs.getCompressed("csv", "gzip")),
        createCopyJob(
            "from-zstd",
            "lineitem as JSON Lines in zstd",
            inputs -> inputs.getCompressed("json", "zstd")),
        createCopyJob(
                "events",
                "JSON Lines with escapes and nulls",
                inputs -> inputs.getSynthetic(SyntheticDataset.EVENTS, "json"))
            .withWrite(PARQUET.withPartitionBy("kind")),
        createCopyJob(
            "ledger",
            "CSV of 38-digit decimals",
            inputs -> inputs.getSynthetic(SyntheticDataset.LEDGER, "csv")),
        createCopyJob("readings-csv", "doubles and timestamps", Jobs::getReadings, CSV),
        createCopyJob("deep-json", "nested Parquet", Jobs::getDeep, JSON),
        createCopyJob("ledger-csv", "38-digit decimals", Jobs::getLedger, CSV),
        createCopyJob(
            "to-gzip",
            "mostly nulls, in gzip",
            inputs -> inputs.getSynthetic(SyntheticDataset.SPARSE, "parquet"),
            CSV.withOption("compression", "gzip")),
        createCopyJob(
            "to-zstd",
            "300 columns, in zstd",
            inputs -> inputs.getSynthetic(SyntheticDataset.WIDE, "parquet"),
            PARQUET.withOption("compression", "zstd")),
        excludePeers(
            createCopyJob("readings-orc", "doubles and timestamps", Jobs::getReadings, ORC)),
        excludePeers(
            createCopyJob(
                "events-orc",
                "a log with lists",
                inputs -> inputs.getSynthetic(SyntheticDataset.EVENTS, "parquet"),
                ORC)),
        excludePeers(createCopyJob("deep-avro", "nested Parquet", Jobs::getDeep, AVRO)),
        excludePeers(createCopyJob("ledger-avro", "38-digit decimals", Jobs::getLedger, AVRO)),
        excludePeers(
            createCopyJob(
                "from-deep-orc",
                "nested ORC",
                inputs -> inputs.getSyntheticViaSpark(SyntheticDataset.DEEP, "orc"))),
        excludePeers(
            createCopyJob(
                "from-ledger-orc",
                "ORC of 38-digit decimals",
                inputs -> inputs.getSyntheticViaSpark(SyntheticDataset.LEDGER, "orc"))),
        excludePeers(
            createCopyJob(
                "from-wide-avro",
                "Avro of 300 columns",
                inputs -> inputs.getSyntheticViaSpark(SyntheticDataset.WIDE, "avro"))));
  }

  private static Job createCopyJob(
      String name, String inputDescription, Job.InputSelector inputSelector) {
    return createCopyJob(name, inputDescription, inputSelector, PARQUET);
  }

  private static Job createCopyJob(
      String name, String inputDescription, Job.InputSelector inputSelector, Write output) {
    return new Job(name, inputDescription + ", to " + output.format(), inputSelector)
        .withWrite(output)
        .withEngines(SLUICE, SLUICE_FLINK, SLUICE_ROWS, SPARK, DUCKDB, POLARS);
  }

  /**
   * DuckDB has no built-in support for ORC or Avro. Polars has none for ORC, and does not stream
   * Avro.
   */
  private static Job excludePeers(Job job) {
    return job.withEngines(SLUICE, SLUICE_FLINK, SLUICE_ROWS, SPARK);
  }

  private static Input getLedger(Inputs inputs) throws IOException {
    return inputs.getSynthetic(SyntheticDataset.LEDGER, "parquet");
  }

  private static Input getReadings(Inputs inputs) throws IOException {
    return inputs.getSynthetic(SyntheticDataset.READINGS, "parquet");
  }

  private static Input getDeep(Inputs inputs) throws IOException {
    return inputs.getSynthetic(SyntheticDataset.DEEP, "parquet");
  }

  private static Input getDoFnInput(Inputs inputs) throws IOException {
    Input csv = inputs.getCsv();
    return new Input(csv.table(), csv.read(), csv.referenceRead().withFilter(DOFN_PREDICATE));
  }

  private static Input getFilteredInput(Inputs inputs) throws IOException {
    return inputs
        .getParquet()
        .mapReads(read ->
            read.withFilter(FOUR_MONTH_PREDICATE)
                .withSelect("l_orderkey", "l_extendedprice", "l_shipdate"));
  }
}
