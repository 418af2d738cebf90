package io.cistern.ingest;

import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.column.ColumnType;
import io.cistern.container.Store;
import io.cistern.internal.store.MemoryStores;
import io.cistern.table.Input;
import io.cistern.table.TableOptions;
import io.cistern.table.TimeStyle;
import io.cistern.table.UnreadableFileException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedImportTest {
  private static final List<String> CLEAN =
      List.of("007 2026-03-14T13:15:00Z {liters=1234.5}", "m1 2026-03-13T00:00:00Z {liters=2.0}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sensor_id,timestamp,liters\nm1,2026-03-13T00:00:00Z,2\n007,2026-03-14T13:15:00Z,1234.5",
        "\ufeffSensor ID;Time;liters\r\nm1;13.03.2026 00:00;2\r\n007;14.03.2026 13:15;1.234,5\r\n;;\r\n",
        "meter\tdate\ttime\tliters\rm1\t3/12/26\t24:00\t2\r007\t3/14/26\t1:15 PM\t1,234.5\r",
        "# time sensor liters\n2026-03-13 00:00:00  m1  2\n2026-03-14 13:15:00  007  1234.5\n",
        "sep=|\nliters|ts|sensor\n2|1773360000|m1\n1.2345e3|1773494100000|007\n",
        "Report, March\nTime zone,UTC\nStart,2026-03-13\n\nsensor,time,liters\nm1,13 Mar 2026 12:00 AM,2\n\n007,\"March 14, 2026 1:15:00 p.m.\",1234.5\nTotal,,1236.5\nMade by a logger\n",
        "Meter size: 1\"\n\"sensor\", \"time\", \"liters\",\n\"m1\", \"2026/03/13 05:30 +0530\", \"2\",\n\"007\", \"2026/03/14 08:15-05:00\", \"1234.5\",\n",
        "sensor,time,liters\n,UTC,L\nm1,20260313000000,2\nsensor,time,liters\n,UTC,L\n007,20260314131500,1234.5\n",
        "sensor,date,liters\nm1,46094,2\n007,46095.55208333,1234.5\n",
        "sensor,date,hour,liters\nm1,13-Mar-26,0,2\n007,14-Mar-26,1315,1234.5\n",
      })
  void everyWayOfSavingGivesTheSameReadings(String file) {
    Imported imported = Imported.of(file);
    assertThat(imported.faults()).isEmpty();
    assertThat(imported.rows()).isEqualTo(CLEAN);
    assertThat(imported.counts()).containsExactly(2L, 2L, 0L, 0L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16", "x-UTF-16LE-BOM"})
  void windowsEncodingsAreRead(String encoding) {
    List<List<String>> texts =
        List.of(
            List.of("Z\u00e4hlerstand", "K\u00fcche"),
            List.of("Volume m\u00b3", "north"),
            List.of("Temp \u00b0C", "n\u00ba 5"),
            List.of("D\u00e9bit", "Pe\u00f1a, Jos\u00e9"),
            List.of("\u00b5S/cm", "Owner\u2019s"),
            List.of("liters", "M\u00fcller"),
            List.of("liters", "Jos\u00e9"),
            List.of("Cost \u20ac", "a"),
            List.of("Wasserz\u00e4hler (m\u00b3)", "Stra\u00dfe"),
            List.of("Temp (\u00b0F)", "3/4\u201d"),
            List.of("liters", "\u00c5ngstr\u00f6m"),
            List.of("liters", "Fran\u00e7ois \u00e0 l\u2019\u00e9t\u00e9"),
            List.of("liters", "\u00c1LVAREZ MU\u00d1OZ"),
            List.of("Leitura", "S\u00e3o Jo\u00e3o Concei\u00e7\u00e3o"),
            List.of("M\u00e5ler", "S\u00f8ren \u00c6r\u00f8"));
    for (List<String> text : texts) {
      String file = "sensor;time;%s\n%s;2026-03-13 00:00;1,5\n".formatted(text.get(0), text.get(1));
      assertThat(Imported.of(file.getBytes(Charset.forName(encoding)), utc()).rows())
          .containsExactly("%s 2026-03-13T00:00:00Z {%s=1.5}".formatted(text.get(1), text.get(0)));
    }
  }

  @Test
  void fileWithoutHeaderGetsNumberedOrGivenNames() {
    String file = "1773360000 0.5\n1773360060 7\n";
    assertThat(Imported.of(file, utc().sensor("w")).numbers("column2")).containsExactly(0.5, 7.0);
    assertThat(
            Imported.of(file, utc().sensor("w").columnNames(List.of("t", "liters")))
                .numbers("liters"))
        .containsExactly(0.5, 7.0);
  }

  @Test
  void wideFileHasASensorInEachColumnAndLosesOnlyABadCell() {
    Imported imported =
        Imported.of(
            "time,1001,North (L/s)\n2026-03-13,1,NA\n2026-03-14,x,2\n2026-03-15,3,4\n",
            utc().wide("value"));
    assertThat(imported.numbers("value")).containsExactly(1.0, 3.0, 2.0, 4.0);
    assertThat(imported.faults()).containsExactly("3: 'x' in the column '1001' is not a number");
    assertThat(imported.store().timeSeries("READING_North (L/s)").info().schema().column(1).unit())
        .isEqualTo("L/s");
  }

  @Test
  void badRowsAreRejectedWithLineAndCauseAndTheRestIsStored() {
    Imported imported =
        Imported.of(
            """
            sensor,time,liters
            m1,soon,abc
            m1,2026-03-13T00:00:00Z,1
            m1,2026-02-30T00:00:00Z,2
            m1,2026-03-13T00:15:00Z,lots
            "m1,2026-03-13T00:30:00Z,3
            ,2026-03-13T00:45:00Z,4
            m#1,2026-03-13T01:00:00Z,5
            m1,2026-03-13T01:15:00Z,6,7
            m1,2026-03-13T01:30:00Z,"8"
            M1,2026-03-13T01:45:00Z,9
            m1,2026-03-13T02:0
            """);
    assertThat(imported.numbers("liters")).containsExactly(1.0, 8.0);
    assertThat(imported.counts()).containsExactly(11L, 2L, 0L, 9L);
    assertThat(imported.faults())
        .containsExactly(
            "2: 'soon' is not a time like the file's others (ISO 8601 or month names)",
            "4: '2026-02-30T00:00:00Z' is not a time like the file's others (ISO 8601 or month names)",
            "5: 'lots' in the column 'liters' is not a number",
            "6: a quote is opened and never closed",
            "7: it names no sensor",
            "8: Cannot name a container 'READING_m#1': it contains '#'",
            "9: it has 4 cells, but the file has 3 columns",
            "12: '2026-03-13T02:0' is not a time like the file's others (ISO 8601 or month names)",
            "11: the sensor 'M1' differs only by case from the known sensor 'm1'");
    assertThat(imported.rejections().get(2).row()).isEqualTo("m1,2026-03-13T00:15:00Z,lots");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sensor,liters/m1,5                                                   | name it with [option time-column]
          sensor,time,liters/m1,2026-03-13 00:00,5                             | pass [option zone]
          time,liters/2026-03-13T00:00Z,5                                      | pass [option sensor] ID
          sensor,time,liters/m1,01-02-2026 00:00Z,5/m1,02-02-2026 00:00Z,5     | pass [option date-order] dmy or mdy
          sensor,time,liters/m1,13-02-2026 00:00Z,5/m1,02-14-2026 00:00Z,5     | pass [option date-order] dmy or mdy
          sensor,time,liters/m1,2026-03-13T00:00Z,"1,234"                      | pass [option decimal]
          sensor;time;liters/m1;2026-03-13T00:00Z;1.234                        | pass [option decimal]
          time,meter,temp/2026-03-13T00:00Z,1234.5,3                          | could hold readings or sensor ids
          time,meter,v/1773360000,7,3/1773360060,8,3/1773360120,11,3           | could hold readings or sensor ids
          sensor,time,liters/m1,15,5                                           | [option precision]
          sensor,time,a,b/m1,2026-03-13T00:00Z,1,2/sensor,time,b,a             | a second table with other columns
          /                                                                    | it is empty
          """)
  void faultOfTheWholeFileNamesItsFlagAndWritesNothing(String lines, String advice) {
    Store store = MemoryStores.newStore();
    Input input = Input.of("in.csv", SampleFiles.bytes(lines.replace('/', '\n')));
    assertThatThrownBy(() -> Imported.into(store, input, ImportOptions.builder()))
        .isInstanceOf(UnreadableFileException.class)
        .hasMessageStartingWith("Cannot read in.csv: ")
        .hasMessageContaining(advice);
    assertThat(store.containers().list("").toList()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Time (UTC)|10:00",
        "timestamp_utc|10:00",
        "Date Time, GMT-08:00|18:00",
        "Time UTC+0530|04:30",
        "Time (GMT/BST)|09:00"
      })
  void offsetInTheHeaderGoesBeforeTheZone(String name, String instant) {
    assertThat(
            Imported.of(
                    "sensor;" + name + ";v\nm;2026031310;1\n",
                    utc().zone(ZoneId.of("Europe/Madrid")))
                .rows())
        .containsExactly("m 2026-03-13T" + instant + ":00Z {v=1.0}");
  }

  @Test
  void flagsSettleWhatIsAmbiguous() {
    String file = "sensor,time,liters\nm1,01/02/2026,\"1,234\"\n";
    assertThat(Imported.of(file, utc().dateOrder(TimeStyle.DMY).decimalMark(',')).rows())
        .containsExactly("m1 2026-02-01T00:00:00Z {liters=1.234}");
    assertThat(Imported.of(file, utc().dateOrder(TimeStyle.MDY).decimalMark('.')).rows())
        .containsExactly("m1 2026-01-02T00:00:00Z {liters=1234.0}");
  }

  @Test
  void dateOrderThatTheFileContradictsIsRefused() {
    String file = "sensor,time,v\nm,12/01/2026,1\nm,13/01/2026,1\nm,14/01/2026,1\nm,15/01/2026,1\n";
    assertThatThrownBy(() -> Imported.of(file, utc().dateOrder(TimeStyle.MDY)))
        .hasMessageEndingWith(
            "not month first, such as '13/01/2026' on line 3: pass [option date-order] dmy");
  }

  @Test
  void oneSensorIsNotForcedOnAFileThatNamesSeveral() {
    String file = "sensor_id,time,v\na,2026-03-13,1\nb,2026-03-13,2\n";
    assertThatThrownBy(() -> Imported.of(file, utc().sensor("x")))
        .hasMessageContaining("[option sensor] would merge");
    assertThatThrownBy(
            () -> Imported.of(file.replace("sensor_id", "user key"), utc().fallbackSensor("x")))
        .hasMessageContaining("[option sensor-from-name] or [option sensor-column]");
  }

  @Test
  void idsStayTextAndLongNumbersKeepTheirDigits() {
    Imported imported =
        Imported.of(
            "sensor,time,site,reading,serial,imsi,fine\nm,2026-03-13,007,000123,9007199254740993,12345678901234567890123,0.12345678901234567891\n");
    assertThat(imported.rows())
        .containsExactly(
            "m 2026-03-13T00:00:00Z {fine=0.12345678901234568, imsi='12345678901234567890123', reading=123.0, serial=9007199254740993, site='007'}");
    assertThat(imported.result().notes())
        .anyMatch(note -> note.contains("'fine' have more digits than a double holds"));
  }

  @ParameterizedTest
  @CsvSource({
    "liters, 2.5, 18446744073709551615",
    "liters, 2, 18446744073709551615",
    "v, 2.5, 9007199254740993",
    "v, 2.5, true",
    "v, 17, FALSE"
  })
  void oneStrayCellRejectsItsRowAndLeavesTheColumnNumbers(String name, double usual, String stray) {
    for (int rows : new int[] {3, 30_000}) {
      StringBuilder file = new StringBuilder("sensor,time," + name + "\n");
      for (int row = 0; row <= rows; row++) {
        String cell = row == rows - 1 ? stray : String.valueOf(usual).replace(".0", "");
        file.append("m,").append(Instant.ofEpochSecond(1_773_360_000L + row)).append(',');
        file.append(cell).append('\n');
      }
      Imported imported = Imported.of(file.toString());

      assertThat(imported.faults()).singleElement().asString().startsWith(rows + 1 + ": '" + stray);
      assertThat(imported.rows()).hasSize(rows).allMatch(row -> row.endsWith("=" + usual + "}"));
    }
  }

  @Test
  void quantitiesForAColumnThatIsStoredAsTextComeWithANote() {
    Imported later =
        Imported.of("sensor,time,liters\nm,2026-03-13,dry\n")
            .then("sensor,time,liters\nm,2026-03-14,2\n");
    assertThat(later.result().notes()).anyMatch(note -> note.contains("'liters' stays text"));
  }

  @Test
  void laterFileExtendsTheContainerAndFitsItsTypes() {
    Imported later =
        Imported.of("sensor,datetime,liters,code\nm,2026-03-13,1,A\n")
            .then("sensor,time,LITERS,code,psi\nm,2026-03-14,2,1.50,60\nM,2026-03-15,3,2,61\n");
    assertThat(later.rows())
        .containsExactly(
            "m 2026-03-13T00:00:00Z {code='A', liters=1.0}",
            "m 2026-03-14T00:00:00Z {code='1.50', liters=2.0, psi=60.0}");
    assertThat(later.faults())
        .containsExactly("3: the sensor 'M' differs only by case from the known sensor 'm'");
    assertThat(later.then("sensor,time,liters\nm,2026-03-16,dry\n").faults())
        .containsExactly("2: 'dry' does not fit the column 'liters', whose type is number");
  }

  @Test
  void importingAgainStoresNothingAndEachReadingLeadsToItsFile() {
    String file = "sensor,time,liters\nm,2026-03-13,1\n";
    Imported again = Imported.of(file).then(file);
    assertThat(again.counts()).containsExactly(1L, 0L, 1L, 0L);
    var history =
        again.store().timeSeries("READING_m").history(Instant.parse("2026-03-13T00:00:00Z"));
    assertThat(history).hasSize(1);
    var record = new ImportLog(again.store()).find(history.get(0).writer()).orElseThrow();
    assertThat(record.get("file")).isEqualTo("file");
    assertThat(record.get("stored")).isEqualTo(1L);
    assertThat(record.get("sha256"))
        .isEqualTo(
            com.google.common.hash.Hashing.sha256().hashBytes(SampleFiles.bytes(file)).toString());
  }

  @Test
  void optionsSurviveTheTripToATask() throws IOException {
    ImportOptions options =
        utc()
            .zone(ZoneId.of("Europe/Madrid"))
            .table(
                new TableOptions(
                    Optional.of(StandardCharsets.UTF_16), Optional.of('\t'), Optional.empty()))
            .dateOrder(TimeStyle.DMY)
            .precision(TimeUnit.SECONDS)
            .type("site", ColumnType.STRING)
            .build();
    assertThat(ImportOptions.fromJson(options.toJson())).isEqualTo(options);
  }
}
