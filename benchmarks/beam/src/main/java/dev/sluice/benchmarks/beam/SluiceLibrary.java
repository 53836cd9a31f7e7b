package dev.sluice.benchmarks.beam;

import static java.util.Objects.requireNonNull;

import dev.sluice.BatchBuilder;
import dev.sluice.ColumnBuilder;
import dev.sluice.ColumnVector;
import dev.sluice.ColumnarBatch;
import dev.sluice.Read;
import dev.sluice.Sluice;
import dev.sluice.benchmarks.tasks.Task;
import dev.sluice.benchmarks.tasks.Tasks;
import dev.sluice.runners.Runner;
import dev.sluice.runners.Runners;
import java.io.IOException;
import java.util.List;
import org.apache.beam.sdk.Pipeline;

/** {@code Sluice.copy} on the Direct runner, with {@code mapBatches} for the job of that name. */
public final class SluiceLibrary {
  private static final int MAX_STRING_BYTES = 256;
  private static final long MAX_UNSCALED_QUANTITY = 4500;

  private SluiceLibrary() {}

  /** Arguments: the task file, the job name, and any number of {@code column=expression}. */
  public static void main(String[] args) throws IOException {
    List<String> assignments = List.of(args).subList(2, args.length);
    Task task = Tasks.load(args[0]).getFirst();
    Pipeline pipeline = Pipeline.create(Runners.options(Runner.DIRECT));
    pipeline.apply(
        switch (task) {
          case Task.Copy copy ->
              Sluice.copy(
                  createRead(copy, args[1], assignments), SluiceCopies.createWrite(copy.write()));
          case Task.Query query ->
              Sluice.copy(Sluice.sql(query.sql()), SluiceCopies.createWrite(query.write()));
          case Task.Upsert upsert ->
              Sluice.copy(
                  SluiceCopies.createRead(upsert.read()),
                  SluiceCopies.createWrite(upsert.write())
                      .mode("upsert")
                      .key(upsert.key().toArray(String[]::new)));
          case Task.Plan _, Task.Describe _ ->
              throw new IllegalArgumentException("SluiceLibrary does not support " + task);
        });
    pipeline.run().waitUntilFinish();
    System.exit(0);
  }

  private static Read createRead(Task.Copy task, String jobName, List<String> assignments) {
    Read read = SluiceCopies.createRead(task.read());
    if (jobName.equals("map-batches")) {
      return read.mapBatches(requireNonNull(task.read().schema()), SluiceLibrary::cleanseBatch);
    }
    for (String assignment : assignments) {
      String[] columnAndExpression = assignment.split("=", 2);
      read = read.withColumn(columnAndExpression[0], columnAndExpression[1]);
    }
    return read;
  }

  /** The expressions of the job {@code cleanse}, for lineitem, which is ASCII and has no null. */
  private static void cleanseBatch(ColumnarBatch in, BatchBuilder out) {
    int rowCount = in.getRowCount();
    normalizeComments(in.getColumn("l_comment"), out.getColumn("l_comment"), rowCount);
    replaceSpaces(in.getColumn("l_shipinstruct"), out.getColumn("l_shipinstruct"), rowCount);
    nullifyFlags(in.getColumn("l_returnflag"), out.getColumn("l_returnflag"), rowCount);
    cleanseNumbers(in, out);
    out.copyRemainingColumns(in);
  }

  private static void normalizeComments(ColumnVector in, ColumnBuilder out, int rowCount) {
    byte[] text = new byte[MAX_STRING_BYTES];
    for (int row = 0; row < rowCount; row++) {
      int start = 0;
      int end = in.copyBytes(row, text, 0);
      while (start < end && text[start] == ' ') {
        start++;
      }
      while (start < end && text[end - 1] == ' ') {
        end--;
      }
      for (int i = start; i < end; i++) {
        text[i] = text[i] >= 'A' && text[i] <= 'Z' ? (byte) (text[i] | ' ') : text[i];
      }
      out.appendBytes(text, start, end - start);
    }
  }

  private static void replaceSpaces(ColumnVector in, ColumnBuilder out, int rowCount) {
    byte[] text = new byte[MAX_STRING_BYTES];
    for (int row = 0; row < rowCount; row++) {
      int length = in.copyBytes(row, text, 0);
      for (int i = 0; i < length; i++) {
        text[i] = text[i] == ' ' ? (byte) '_' : text[i];
      }
      out.appendBytes(text, 0, length);
    }
  }

  private static void nullifyFlags(ColumnVector in, ColumnBuilder out, int rowCount) {
    byte[] text = new byte[MAX_STRING_BYTES];
    for (int row = 0; row < rowCount; row++) {
      int length = in.copyBytes(row, text, 0);
      if (length == 1 && text[0] == 'N') {
        out.appendNull();
      } else {
        out.appendBytes(text, 0, length);
      }
    }
  }

  private static void cleanseNumbers(ColumnarBatch in, BatchBuilder out) {
    ColumnVector price = in.getColumn("l_extendedprice");
    ColumnVector discount = in.getColumn("l_discount");
    ColumnVector quantity = in.getColumn("l_quantity");
    ColumnVector commitDate = in.getColumn("l_commitdate");
    ColumnVector shipDate = in.getColumn("l_shipdate");
    ColumnBuilder netPrice = out.getColumn("l_extendedprice");
    ColumnBuilder cappedQuantity = out.getColumn("l_quantity");
    ColumnBuilder laterDate = out.getColumn("l_commitdate");
    for (int row = 0; row < in.getRowCount(); row++) {
      netPrice.appendUnscaledDecimal(
          (price.getUnscaledDecimal(row) * (100 - discount.getUnscaledDecimal(row)) + 50) / 100);
      cappedQuantity.appendUnscaledDecimal(
          Math.min(quantity.getUnscaledDecimal(row), MAX_UNSCALED_QUANTITY));
      laterDate.appendEpochDay(Math.max(commitDate.getEpochDay(row), shipDate.getEpochDay(row)));
    }
  }
}
