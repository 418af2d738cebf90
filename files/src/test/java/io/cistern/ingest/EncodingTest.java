package io.cistern.ingest;

import static io.cistern.ingest.Imported.utc;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.ingest.readings.LineProtocol;
import io.cistern.table.TableOptions;
import io.cistern.table.UnreadableFileException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sensor's id is read as it was written, or the file is refused. */
class EncodingTest {
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  private static final String HEADER = "time,liters,sensor\n";
  private static final String ROW = "2026-03-13T00:00Z,1,";
  private static final String LATE = HEADER + (ROW + "a\n").repeat(99_998) + ROW + "café\n";

  private static List<String> ids(byte[] file, ImportOptions.Builder options) {
    return Imported.of(file, options).rows().stream()
        .map(row -> row.substring(0, row.indexOf(' ')))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16", "x-UTF-16LE-BOM"})
  void loneLetterAtTheVeryEndIsRead(String encoding) {
    for (String id : List.of("é", "café", "ÄÖÜ", "Œuvre", "€5", "m³", "Größe", "Ñ")) {
      assertThat(ids((HEADER + ROW + id).getBytes(Charset.forName(encoding)), utc()))
          .containsExactly(id);
    }
  }

  @Test
  void utf8MayFirstShowOnLine100000() {
    assertThat(ids(LATE.getBytes(UTF_8), utc())).containsExactly("a", "café");
  }

  @Test
  void windows1252ThatFirstShowsOnLine100000IsRefusedUntilItIsNamed() {
    byte[] file = LATE.getBytes(WINDOWS);
    assertThatThrownBy(() -> ids(file, utc()))
        .isInstanceOf(UnreadableFileException.class)
        .hasMessageContaining("near line 100000 it is not UTF-8")
        .hasMessageContaining("[option encoding] windows-1252");
    TableOptions named = new TableOptions(Optional.of(WINDOWS), Optional.empty(), Optional.empty());
    assertThat(ids(file, utc().table(named))).containsExactly("a", "café");
  }

  @Test
  void characterMayStraddleTheEndOfAnyBuffer() {
    String id = "€".repeat(40);
    for (int shift = 0; shift < 3; shift++) {
      String file = HEADER + "\n".repeat(shift) + (ROW + id + "\n").repeat(2500);
      assertThat(ids(file.getBytes(UTF_8), utc())).containsExactly(id);
    }
  }

  @Test
  void fileThatIsCutInsideACharacterIsRefused() {
    byte[] file = LATE.getBytes(UTF_8);
    assertThatThrownBy(() -> ids(Arrays.copyOf(file, file.length - 2), utc()))
        .hasMessageContaining("it is not UTF-8");
  }

  @Test
  void requestLosesOnlyItsLinesThatAreNotUtf8() {
    byte[] body = "w,sensor=café v=1\nw,sensor=a note=\"é\"\nw,sensor=a v=2\n".getBytes(WINDOWS);
    LineProtocol.Parsed parsed = LineProtocol.parse(body, Optional.empty(), Instant.EPOCH);
    assertThat(parsed.points()).isEqualTo(1);
    assertThat(parsed.rejections())
        .hasSize(2)
        .allMatch(bad -> bad.cause().endsWith("is not UTF-8"));
  }
}
