package io.cistern.ingest;

import static io.cistern.ingest.Imported.refusal;
import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.cistern.internal.store.MemoryStores;
import io.cistern.table.Input;
import io.cistern.table.TableOptions;
import io.cistern.table.ZipMembers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Rows inside JSON objects, and files inside a zip. */
class WrappedFilesTest {
  @Test
  void objectAroundTheRowsGivesTheirUnit() {
    Imported imported =
        Imported.of(
            "{\"unit\":\"L\",\"values\":[{\"date\":\"2026-06-13T00:00:00Z\",\"value\":1},{\"date\":\"2026-06-13T01:00:00Z\",\"value\":2}]}",
            utc().sensor("m"));
    assertThat(imported.brief())
        .containsExactly("m 06-13T00:00 {value=1}", "m 06-13T01:00 {value=2}");
    assertThat(imported.unit("m", "value")).isEqualTo("L");
  }

  @Test
  void eachWrapperNamesItsOwnRowsFromBeforeOrAfterThem() {
    Imported imported = Imported.of(SampleFiles.WRAPPED_JSON);
    assertThat(imported.brief())
        .containsExactly(
            "a 06-13T00:00 {value=1}", "a 06-13T01:00 {value=2}", "b 06-13T00:00 {value=3}");
    assertThat(List.of(imported.unit("a", "value"), imported.unit("b", "value")))
        .containsExactly("m3", "L");
  }

  @Test
  void rowsWithoutATimeTakeTheirWrappers() {
    assertThat(
            Imported.of(
                    "{\"time\":1781308800,\"meters\":[{\"meter\":\"a\",\"v\":1},{\"meter\":\"b\",\"v\":2}]}")
                .brief())
        .containsExactly("a 06-13T00:00 {v=1}", "b 06-13T00:00 {v=2}");
  }

  @Test
  void listInsideAReadingStaysText() {
    String line = "{\"meter\":\"a\",\"time\":178130880%d,\"v\":1,\"log\":[{\"time\":1}]}\n";
    assertThat(Imported.of(line.formatted(0) + line.formatted(1)).rows())
        .hasSize(2)
        .allMatch(row -> row.contains("log='[{\"time\":1}]'"));
  }

  @Test
  void oneOfSeveralListsMustBeNamed() {
    String file =
        "{\"hourly\":[{\"time\":1781308800,\"v\":1}],\"daily\":[{\"time\":1781308800,\"v\":24}]}";
    assertThat(refusal(file, utc().sensor("m"))).contains("'hourly', 'daily'", "[option sheet]");
    assertThat(
            Imported.of(
                    file,
                    utc()
                        .sensor("m")
                        .table(
                            new TableOptions(
                                Optional.empty(), Optional.empty(), Optional.of("daily"))))
                .numbers("v"))
        .containsExactly(24.0);
  }

  @Test
  void wrappedJsonThatIsCutShortIsRefused() {
    assertThat(refusal(SampleFiles.WRAPPED_JSON.substring(0, 220), utc()))
        .contains("not valid JSON");
  }

  @Test
  void zipOfOneFileIsThatFileUnderTheZipsChecksum() throws IOException {
    for (byte[] file :
        List.of(
            SampleFiles.bytes(SampleFiles.NEM12),
            SampleFiles.bytes(SampleFiles.GREEN_BUTTON),
            SampleFiles.workbook(),
            SampleFiles.parquet("snappy"),
            SampleFiles.gzip(SampleFiles.bytes(SampleFiles.CMEP)))) {
      byte[] zip =
          SampleFiles.zip(
              Map.of(
                  "README.txt", new byte[9], "__MACOSX/in/._data", new byte[9], "in/data", file));
      Imported imported = Imported.of(zip, utc());
      assertThat(imported.rows()).isNotEmpty().isEqualTo(Imported.of(file, utc()).rows());
      assertThat(imported.result().sha256()).isEqualTo(Hashing.sha256().hashBytes(zip).toString());
    }
  }

  @Test
  void zipOfSeveralFilesGivesAnInputForEach() throws IOException {
    byte[] zip =
        SampleFiles.zip(
            Map.of(
                "a.csv",
                SampleFiles.bytes(SampleFiles.NEM12),
                "b.txt",
                SampleFiles.bytes(SampleFiles.CMEP)));
    assertThat(ZipMembers.of(Input.of("z", zip)))
        .map(
            member ->
                member.name()
                    + " "
                    + Imported.into(MemoryStores.newStore(), member, utc()).result().stored())
        .containsExactly("z/a.csv 5", "z/b.txt 3");
    assertThatThrownBy(() -> Imported.of(zip, utc())).hasMessageContaining("a zip of 2 files");
  }

  @Test
  void memberThatFailsItsChecksumIsRefused() throws IOException {
    byte[] zip = SampleFiles.zip(Map.of("a.csv", SampleFiles.bytes(SampleFiles.NEM12)));
    zip[Bytes.indexOf(zip, new byte[] {'P', 'K', 7, 8}) + 4] ^= 1;
    assertThatThrownBy(() -> Imported.of(zip, utc())).hasMessageContaining("packing is damaged");
  }
}
