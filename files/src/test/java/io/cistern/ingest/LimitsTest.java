package io.cistern.ingest;

import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import io.cistern.table.FileContent;
import io.cistern.table.FileLimits;
import io.cistern.table.Input;
import io.cistern.table.LineSyntax;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
  private static final String GOOD = "sensor,time,v\nm,2026-03-13,1\n";

  @Test
  void longLineIsRejectedAndEndlessOneRefusesTheFile() {
    String line = "m,2026-03-14," + "9".repeat(FileLimits.ROW_BYTES);
    assertThat(Imported.of(GOOD + line + "\n").faults())
        .containsExactly("3: " + LineSyntax.TOO_LONG);
    assertThatThrownBy(() -> Imported.of(GOOD + line + line + line))
        .hasMessageEndingWith(LineSyntax.TOO_LONG);
  }

  @Test
  void tooManyColumnsAreRefused() {
    assertThat(Imported.of(GOOD + ",".repeat(FileLimits.COLUMNS)).faults())
        .containsExactly("3: it has more than the limit of 16384 columns");
    String names = IntStream.range(0, 5000).mapToObj(i -> ",c" + i).collect(Collectors.joining());
    assertThatThrownBy(
            () -> Imported.of("sensor,time" + names + "\nm,2026-03-13" + ",1".repeat(5000)))
        .hasMessageContaining("the limit is 4096");
  }

  @Test
  void deepNestingIsRefused() {
    assertThat(Imported.of(SampleFiles.JSON_LINES + "{\"a\":".repeat(100_000)).faults())
        .containsExactly("3: it nests deeper than the limit of 64");
    assertThatThrownBy(() -> Imported.of("<feed>" + "<a>".repeat(100_000)))
        .hasMessageEndingWith("it nests deeper than the limit of 64");
  }

  @Test
  void xmlResolvesNoEntity(@TempDir Path folder) throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "26");
    String xml =
        SampleFiles.GREEN_BUTTON
            .replace(
                "<feed ", "<!DOCTYPE feed [<!ENTITY x SYSTEM \"" + secret.toUri() + "\">]><feed ")
            .replace(">26<", ">&x;<");
    assertThatThrownBy(() -> Imported.of(xml))
        .hasMessageEndingWith("it has a DOCTYPE, which is not allowed");
  }

  @Test
  void workbookResolvesNoEntity(@TempDir Path folder) throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "Volume");
    String doctype = "<!DOCTYPE sst [<!ENTITY x SYSTEM \"" + secret.toUri() + "\">]><sst";
    byte[] book =
        SampleFiles.repacked(
            SampleFiles.workbook(),
            part ->
                SampleFiles.bytes(
                    new String(part, StandardCharsets.UTF_8)
                        .replace("<sst", doctype)
                        .replace("Volume", "&x;")));
    assertThatThrownBy(() -> Imported.of(book, utc()))
        .hasMessageEndingWith("the workbook is damaged");
  }

  @Test
  void fileThatUnpacksBeyondTheLimitIsRefused() throws IOException {
    byte[] megabyte = SampleFiles.gzip(new byte[1 << 20]);
    Input bomb =
        Input.of("bomb", Bytes.concat(Collections.nCopies(300, megabyte).toArray(byte[][]::new)));
    try (InputStream in = new FileContent(bomb, Optional.of(StandardCharsets.UTF_8)).bytes()) {
      assertThatThrownBy(() -> ByteStreams.exhaust(in))
          .hasMessage("it unpacks to more than the limit of 256 MB");
    }
  }
}
