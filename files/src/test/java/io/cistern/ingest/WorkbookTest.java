package io.cistern.ingest;

import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.table.TableOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.dhatim.fastexcel.VisibilityState;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkbookTest {
  /** 30 June 2026 as a spreadsheet counts days. */
  private static final double JUNE_30 = 46_203;

  private static byte[] workbook(Consumer<Workbook> content) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(out, "test", "1.0")) {
      content.accept(book);
    }
    return out.toByteArray();
  }

  private static Worksheet sheet(Workbook book, String name, double day, double liters) {
    Worksheet sheet = book.newWorksheet(name);
    sheet.value(0, 0, "time");
    sheet.value(0, 1, "liters");
    sheet.value(1, 0, day);
    sheet.style(1, 0).format("yyyy-mm-dd hh:mm").set();
    sheet.value(1, 1, liters);
    return sheet;
  }

  private static List<String> read(byte[] file) {
    return Imported.of(file, utc().sensor("m")).brief();
  }

  @Test
  void hiddenSheetIsReadOnlyByName() throws IOException {
    byte[] file =
        workbook(
            book -> {
              sheet(book, "Old", JUNE_30, 1).setVisibilityState(VisibilityState.HIDDEN);
              sheet(book, "New", JUNE_30, 2);
            });
    assertThat(read(file)).containsExactly("m 06-30T00:00 {liters=2}");
    TableOptions old = new TableOptions(Optional.empty(), Optional.empty(), Optional.of("Old"));
    assertThat(Imported.of(file, utc().sensor("m").table(old)).numbers("liters"))
        .containsExactly(1.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"#,##0.00\\ _D_M", "0.0 m", "General_h", "#,##0.0*d"})
  void lettersInANumbersFormatMakeNoDate(String format) throws IOException {
    assertThat(
            read(
                workbook(
                    book -> sheet(book, "Data", JUNE_30, 12.5).style(1, 1).format(format).set())))
        .containsExactly("m 06-30T00:00 {liters=12.5}");
  }

  @Test
  void quarterHoursAddedUpForHalfAYearStillReachMidnight() throws IOException {
    double sum = JUNE_30 + 1 - 181;
    for (int step = 0; step < 181 * 96; step++) {
      sum += 1.0 / 96;
    }
    double drifted = sum;
    assertThat((JUNE_30 + 1 - drifted) * 86_400_000).isGreaterThan(1);
    assertThat(read(workbook(book -> sheet(book, "Data", drifted, 1))))
        .containsExactly("m 07-01T00:00 {liters=1}");
    assertThat(read(SampleFiles.bytes("time,liters\n" + drifted + ",1\n")))
        .containsExactly("m 07-01T00:00 {liters=1}");
  }

  @Test
  void cellsOfTheTypeDateAreRead() throws IOException {
    byte[] file =
        SampleFiles.repacked(
            workbook(book -> sheet(book, "Data", JUNE_30, 3)),
            part ->
                SampleFiles.bytes(
                    new String(part, StandardCharsets.UTF_8)
                        .replaceFirst(
                            "<c r=\"A2\".*?</c>",
                            "<c r=\"A2\" t=\"d\"><v>2026-06-13T08:15:00</v></c>")));
    assertThat(read(file)).containsExactly("m 06-13T08:15 {liters=3}");
  }
}
