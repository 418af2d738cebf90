package io.cistern.testing;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** How a command ended, and what it wrote. */
public record Outcome(int status, String out, String err) {
  private static final Duration PROCESS_TIMEOUT = Duration.ofMinutes(8);

  /** Runs a process to its end. */
  public static Outcome of(ProcessBuilder command) throws IOException, InterruptedException {
    Path out = Files.createTempFile("cistern-test", ".out");
    Path err = Files.createTempFile("cistern-test", ".err");
    Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      boolean ended = process.waitFor(PROCESS_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      assertThat(ended).as("ended in time; it wrote: %s", Files.readString(err)).isTrue();
      return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  /** Asserts the exit status, and shows the messages if it is another. */
  public Outcome expect(int expectedStatus) {
    assertThat(status).as("the exit status after: %s", err).isEqualTo(expectedStatus);
    return this;
  }

  /** Asserts exit status 0. */
  public Outcome ok() {
    return expect(0);
  }

  /** Parses the output of {@code --format csv}. */
  public List<Map<String, String>> csv() {
    return CsvReader.builder().ofNamedCsvRecord(out).stream()
        .map(NamedCsvRecord::getFieldsAsMap)
        .toList();
  }
}
