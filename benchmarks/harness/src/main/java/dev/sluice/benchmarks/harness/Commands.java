package dev.sluice.benchmarks.harness;

import dev.sluice.benchmarks.tasks.BucketSpec;
import dev.sluice.benchmarks.tasks.Read;
import dev.sluice.benchmarks.tasks.Task;
import dev.sluice.benchmarks.tasks.Tasks;
import dev.sluice.benchmarks.tasks.Write;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the command line of each engine. */
final class Commands {
  private static final String JAVA_EXECUTABLE =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** The packages that spark-submit opens, which include those that Flink requires. */
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.util.calendar");

  private final Path root;
  private final Path scratchDirectory;

  Commands(Path root, Path scratchDirectory) {
    this.root = root;
    this.scratchDirectory = scratchDirectory;
  }

  List<String> buildSparkCommand(String mainClass, List<String> arguments) throws IOException {
    return buildJavaCommand("spark", mainClass, arguments);
  }

  /** As {@link #buildSparkCommand}, on the older Spark that has the runtimes of table formats. */
  List<String> buildSparkTablesCommand(String mainClass, List<String> arguments)
      throws IOException {
    return buildJavaCommand("spark-tables", "spark", mainClass, arguments);
  }

  /** Returns the command that runs {@code tasks} on the Spark that supports their formats. */
  List<String> buildSparkTasksCommand(Task... tasks) throws IOException {
    return Stream.of(tasks).anyMatch(task -> task.usesFormat("delta") || task.usesFormat("iceberg"))
        ? buildSparkTablesCommand("Spark", writeTaskFile(tasks))
        : buildSparkCommand("Spark", writeTaskFile(tasks));
  }

  List<String> buildBeamCommand(String mainClass, List<String> arguments) throws IOException {
    return buildJavaCommand("beam", mainClass, arguments);
  }

  /** Returns the command that runs {@code task} through Sluice's Java API. */
  List<String> buildLibraryCommand(Task task, List<String> arguments) throws IOException {
    return buildJavaCommand(
        "library", "beam", "SluiceLibrary", concat(writeTaskFile(task), arguments));
  }

  /** Returns the command that runs {@code task} with Beam's own I/O only. */
  List<String> buildStockBeamCommand(Task task) throws IOException {
    return task.usesFormat("iceberg")
        ? buildJavaCommand("beam-iceberg", "iceberg", "StockIceberg", writeTaskFile(task))
        : buildBeamCommand("StockBeam", writeTaskFile(task));
  }

  List<String> buildDuckDbCommand(String sql) throws IOException {
    return buildJavaCommand("harness", "DuckDb", List.of(sql));
  }

  /** Returns arguments that name a file of {@code tasks}. The next call overwrites the file. */
  List<String> writeTaskFile(Task... tasks) throws IOException {
    return List.of(Tasks.save(scratchDirectory.resolve("last.tasks"), List.of(tasks)));
  }

  List<String> buildSluiceCommand(List<String> arguments) {
    return concat(List.of(root.resolve("sluice").toString()), arguments);
  }

  List<String> buildSluiceCommand(Task task) {
    return buildSluiceCommand(
        switch (task) {
          case Task.Copy(Read read, Write write) ->
              concat(List.of("copy"), concat(toSourceArguments(read), toTargetArguments(write)));
          case Task.Query(String sql, Write write) ->
              concat(List.of("sql", sql), toTargetArguments(write));
          case Task.Upsert(Read read, Write write, List<String> key) ->
              concat(
                  concat(
                      List.of("copy", "--mode", "upsert", "--key", String.join(",", key)),
                      toSourceArguments(read)),
                  toTargetArguments(write));
          case Task.Plan(Read read) -> concat(List.of("explain"), toSourceArguments(read));
          case Task.Describe _ ->
              throw new IllegalArgumentException("The command line does not support " + task);
        });
  }

  static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<String> toSourceArguments(Read read) {
    List<String> arguments = new ArrayList<>(List.of(read.location(), "--from", read.format()));
    read.options().forEach((key, value) -> addFlag(arguments, "-r", key + "=" + value));
    addFlag(arguments, "--schema", read.schema());
    addFlag(arguments, "--filter", read.filter());
    addFlag(arguments, "--select", String.join(",", read.select()));
    return arguments;
  }

  private static List<String> toTargetArguments(Write write) {
    List<String> arguments = new ArrayList<>();
    BucketSpec buckets = write.buckets();
    if (buckets == null) {
      arguments.add(write.location());
    } else {
      arguments.add("table:" + buckets.tableName());
      addFlag(arguments, "--warehouse", write.location());
      addFlag(
          arguments,
          "--bucket-by",
          buckets.bucketCount() + ":" + String.join(",", buckets.columns()));
      addFlag(arguments, "--sort-by", String.join(",", buckets.sortBy()));
    }
    addFlag(arguments, "--to", write.format());
    write.options().forEach((key, value) -> addFlag(arguments, "-w", key + "=" + value));
    addFlag(arguments, "--partition-by", String.join(",", write.partitionBy()));
    addFlag(arguments, "--repartition", String.join(",", write.repartition()));
    return arguments;
  }

  private static void addFlag(List<String> arguments, String flag, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      arguments.add(flag);
      arguments.add(value);
    }
  }

  private List<String> buildJavaCommand(String module, String mainClass, List<String> arguments)
      throws IOException {
    return buildJavaCommand(module, module, mainClass, arguments);
  }

  private List<String> buildJavaCommand(
      String module, String packageName, String mainClass, List<String> arguments)
      throws IOException {
    Path target = root.resolve("benchmarks").resolve(module).resolve("target");
    if (!Files.exists(target.resolve("classpath"))) {
      throw new BenchmarkException(
          target + " is not built. Run " + root.resolve("benchmarks/run") + " --list.");
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                JAVA_EXECUTABLE,
                "-XX:+UseParallelGC",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow"));
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.add("-cp");
    command.add(
        target.resolve("classes")
            + File.pathSeparator
            + Files.readString(target.resolve("classpath")));
    command.add("dev.sluice.benchmarks." + packageName + "." + mainClass);
    return concat(command, arguments);
  }
}
