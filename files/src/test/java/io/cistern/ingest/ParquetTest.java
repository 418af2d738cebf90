package io.cistern.ingest;

import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file has the same 60 rows, as parquet/write.py shows. */
class ParquetTest {
  @ParameterizedTest
  @ValueSource(strings = {"plain", "snappy", "zstd-v2", "gzip-int96", "lz4-local"})
  void everyCodecAndEncodingGivesTheRowsThatWereWritten(String name) throws IOException {
    Imported imported = Imported.of(SampleFiles.parquet(name), utc());
    assertThat(imported.brief())
        .hasSize(60)
        .startsWith("000 06-13T00:00 {count=4000000000, liters=0, price=0, radio.ok=false}")
        .contains("001 06-13T00:01 {count=4000000001, price=0.01}")
        .endsWith("001 06-13T00:59 {count=4000000059, liters=14.75, price=0.59, radio.ok=true}");
    assertThat(imported.sum("liters")).isEqualTo((59 * 60 / 2 - 1) / 4.0);
    assertThat(imported.result().notes())
        .singleElement()
        .asString()
        .contains("'bins.list.element'");
  }

  @Test
  void onlyLocalTimesTakeTheZone() throws IOException {
    ImportOptions.Builder east = utc().zone(ZoneOffset.ofHours(2));
    assertThat(Imported.of(SampleFiles.parquet("lz4-local"), east).brief())
        .first()
        .asString()
        .contains("06-12T22:00");
    assertThat(Imported.of(SampleFiles.parquet("gzip-int96"), east).brief())
        .first()
        .asString()
        .contains("06-13T00:00");
  }

  @Test
  void fileThatIsCutShortOrFailsAChecksumIsRefused() throws IOException {
    byte[] file = SampleFiles.parquet("snappy");
    assertThatThrownBy(() -> Imported.of(Arrays.copyOf(file, file.length - 9), utc()))
        .hasMessageEndingWith("it is cut short");
    file[Bytes.indexOf(file, SampleFiles.bytes("001"))] = '7';
    assertThatThrownBy(() -> Imported.of(file, utc())).hasMessageEndingWith("fails its checksum");
  }
}
