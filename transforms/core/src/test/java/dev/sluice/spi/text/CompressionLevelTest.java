package dev.sluice.spi.text;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sluice.Read;
import dev.sluice.Sluice;
import dev.sluice.Write;
import dev.sluice.testing.Jobs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionLevelTest {
  private static final List<String> LINES =
      IntStream.range(0, 3000).mapToObj(i -> "order " + i + " of " + i % 37 + " is paid").toList();

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "deflate"})
  void aHigherLevelMakesASmallerFileOfTheSameLines(String codec) throws IOException {
    assertThat(bytesAt(codec, 9), lessThan(bytesAt(codec, 1)));
  }

  @Test
  void theDefaultLevelIsZlibsDefault() throws IOException {
    Read lines = readLines();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(expected)) {
      Files.copy(directory.resolve("in.txt"), out);
    }
    Write write = Sluice.write().option("compression", "deflate").text(directory + "/out");

    assertEquals(expected.size(), Jobs.copy(lines, write).bytes());
  }

  @Test
  void aLevelIsRejectedWhereItWouldBeIgnored() throws IOException {
    Read lines = readLines();
    Write write = Sluice.write().option("compressionLevel", 9).text(directory + "/out");
    assertThat(
        Jobs.captureFailure(() -> Jobs.copy(lines, write)), containsString("gzip, deflate or xz"));
  }

  private long bytesAt(String codec, int level) throws IOException {
    String target = directory + "/" + level;
    Write write = Sluice.write().option("compression", codec).option("compressionLevel", level);
    long bytes = Jobs.copy(readLines(), write.text(target)).bytes();
    assertEquals(
        Set.copyOf(LINES.stream().map(List::of).toList()),
        Set.copyOf(Jobs.readRows(Sluice.read().text(target))));
    return bytes;
  }

  private Read readLines() throws IOException {
    return Sluice.read().text(Files.write(directory.resolve("in.txt"), LINES).toString());
  }
}
