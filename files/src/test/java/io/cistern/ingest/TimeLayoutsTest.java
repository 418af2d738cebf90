package io.cistern.ingest;

import static io.cistern.ingest.Imported.refusal;
import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which files spread a time over their cells. */
class TimeLayoutsTest {
  private static ImportOptions.Builder in(String zone) {
    return ImportOptions.builder().sensor("m").zone(ZoneId.of(zone));
  }

  /** Returns each reading as its time in UTC and the value of its column v. */
  private static String read(String lines, String zone) {
    Imported imported = Imported.of(lines.replace('~', '\n'), in(zone));
    assertThat(imported.faults()).isEmpty();
    return imported.brief().stream()
        .map(row -> row.replaceAll(".*T(.....) .*v(=\\d+).*", "$1$2"))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Date,Time,v~2026-06-13,12:00-13:00,5~2026-06-13,13:00-14:00,6",
        "Date,Time,v~2026-06-13,12:00 - 13:00,5~2026-06-13,13:00 - 14:00,6",
        "Date,Hour,v~2026-06-13,12-13,5~2026-06-13,13-14,6",
        "Date,Time,v~6/13/2026,12:00 PM-1:00 PM,5~6/13/2026,1:00 PM-2:00 PM,6",
        "Period,v~2026-06-13 12:00-13:00,5~2026-06-13 13:00-14:00,6",
        "Period,v~2026-06-13 12:00 to 2026-06-13 13:00,5~2026-06-13 13:00 to 2026-06-13 14:00,6",
        "Period,v~13.06.2026 12:00 – 13.06.2026 13:00,5~13.06.2026 13:00 – 13.06.2026 14:00,6",
        "Period,v~2026-06-13T10:00Z/2026-06-13T11:00Z,5~2026-06-13T11:00Z/2026-06-13T12:00Z,6",
        "Time,v~13.06.2026 - 12:00,5~13.06.2026 - 13:00,6",
        "Date,Time,v~2026-06-13,06:00-04:00,5~2026-06-13,07:00-04:00,6",
        "End Date,End Time,Start Date,Start Time,v~2026-06-13,13:00,2026-06-13,12:00,5~2026-06-13,14:00,2026-06-13,13:00,6",
        "year,month,day,hour,v~2026,6,13,12,5~2026,6,13,13,6",
        "Tag;Monat;Jahr;Uhrzeit;v~13;6;2026;12:00;5~13;6;2026;13:00;6",
        "#YY MM DD hh mm v~2026 06 13 12 00 5~2026 06 13 13 00 6",
        "date,hour,minute,v~2026-06-13,12,0,5~2026-06-13,13,0,6",
        "date,hour,min,max,v~2026-06-13,12,7,9,5~2026-06-13,13,7,9,6",
        "unix_ts,v~1781344800,5~+1781348400,6",
        "\"date\",\"Temp\",\"v\"~\"1\",\"2026-06-13 12:00:00\",21.5,5~\"2\",\"2026-06-13 13:00:00\",21.6,6",
        "time,tz,v~2026-06-13 11:00,Europe/Lisbon,5~2026-06-13 06:00,-05:00,6",
      })
  void eachGivesNoonAndOneInMadrid(String lines) {
    assertThat(read(lines, "Europe/Madrid")).isEqualTo("10:00=5 11:00=6");
  }

  @Test
  void earlyRangesAreNoOffsets() {
    assertThat(
            read(
                "Date,Time,v~2026-06-13,00:00-01:00,5~2026-06-13,01:00-02:00,6~2026-06-13,02:00-03:00,7",
                "+01:00"))
        .isEqualTo("23:00=5 00:00=6 01:00=7");
  }

  @Test
  void rangeWhoseStartLacksItsHalfOfTheDayIsRejected() {
    assertThat(Imported.of("Date,Time,v\n2026-06-13,1:00 - 2:00 PM,5\n", in("UTC")).rows())
        .isEmpty();
  }

  @Test
  void partsOfATimeCanBeNamed() {
    assertThat(
            Imported.of(
                    "2026,6,13,7,5,9\n", in("UTC").timeColumns(List.of("1", "2", "3", "4", "5")))
                .brief())
        .containsExactly("m 06-13T07:05 {column6=9}");
  }

  @Test
  void shortNumbersAmongLongerOnesAreMinutes() {
    assertThat(
            read(
                "Date,Time,v~2026-06-13,0,1~2026-06-13,15,2~2026-06-13,45,4~2026-06-13,100,5~2026-06-13,1315,6",
                "UTC"))
        .isEqualTo("00:00=1 00:15=2 00:45=4 01:00=5 13:15=6");
    assertThat(read("Date,Time,v~2026-06-13,1500,2~2026-06-13,10000,5", "UTC"))
        .isEqualTo("00:15=2 01:00=5");
  }

  @Test
  void longerNumberMayComeThousandsOfRowsLater() {
    String rows =
        IntStream.range(0, 2500)
            .mapToObj(i -> "m" + i + ",2026-06-13,15,1\n")
            .collect(Collectors.joining());
    assertThat(Imported.of("meter,date,time,v\n" + rows + "m0,2026-06-13,100,2\n").brief())
        .startsWith("m0 06-13T00:15 {v=1}", "m0 06-13T01:00 {v=2}");
  }

  @Test
  void numbersOfHalfHoursAreNoTimes() {
    String rows =
        IntStream.rangeClosed(1, 48)
            .mapToObj(i -> "2026-06-13," + i + ",1\n")
            .collect(Collectors.joining());
    assertThat(refusal("date,time,v\n" + rows, in("UTC"))).contains("is no time of day");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/New_York"})
  void columnOfZonesIsObeyed(String zone) {
    String file =
        "# a gauge~site_no\tdatetime\ttz_cd\tv~15s\t20d\t6s\t14n~009\t2026-11-01 00:45\tEDT\t10~009\t2026-11-01 01:00\tEST\t20~009\t2026-11-01 02:00\tEST\t40";
    assertThat(read(file, zone)).isEqualTo("04:45=10 06:00=20 07:00=40");
    assertThat(Imported.of(file.replace('~', '\n'), in(zone)).unit("m", "v")).isEmpty();
  }

  @Test
  void abbreviationInTheHeaderIsObeyed() {
    assertThat(
            read(
                "Date-Time (PDT),v~2026-10-31 12:00:00,1~2026-11-02 12:00:00,2",
                "America/Los_Angeles"))
        .isEqualTo("19:00=1 19:00=2");
    assertThat(read("Time (CET/CEST),v~2026-06-13 12:00,1~2026-12-13 12:00,2", "Europe/Madrid"))
        .isEqualTo("10:00=1 11:00=2");
  }

  @Test
  void abbreviationWithSeveralMeaningsNeedsItsZone() {
    for (String file :
        List.of("Time (CST),v\n2026-06-13 12:00,1", "time,tz,v\n2026-06-13 12:00,CST,1")) {
      assertThat(refusal(file, in("UTC"))).contains("several meanings", "[option zone]");
      assertThat(read(file.replace("-06-", "-12-"), "America/Chicago")).isEqualTo("18:00=1");
      assertThat(read(file, "Asia/Shanghai")).isEqualTo("04:00=1");
    }
  }

  @Test
  void repeatedHourMayBeSortedByTheWallClock() {
    assertThat(
            read(
                "time,v~2026-10-25 00:45,1~2026-10-25 01:00,2~2026-10-25 01:00,3~2026-10-25 01:30,0~2026-10-25 01:30,0~2026-10-25 02:00,9",
                "Europe/Lisbon"))
        .isEqualTo("23:45=1 00:00=2 00:30=0 01:00=3 01:30=0 02:00=9");
  }

  @ParameterizedTest
  @CsvSource({"%1$02d:00", "%2$02d:00", "%1$02d:00-%2$02d:00", "H%2$d", "%1$d"})
  void rowForADayGivesAReadingAtTheStartOfEachInterval(String label) {
    String header =
        IntStream.range(0, 24)
            .mapToObj(hour -> label.formatted(hour, hour + 1))
            .collect(Collectors.joining(","));
    String values =
        IntStream.range(0, 24).mapToObj(Integer::toString).collect(Collectors.joining(","));
    Imported imported =
        Imported.of(
            "Day,Unit,%s,Total\n2026-06-13,gal,%s,276\n2026-06-14,gal,%<s,276\n"
                .formatted(header, values),
            in("UTC"));
    assertThat(imported.brief())
        .hasSize(48)
        .startsWith("m 06-13T00:00 {value=0}")
        .endsWith("m 06-14T23:00 {value=23}");
    assertThat(imported.counts()).containsExactly(48L, 48L, 0L, 0L);
    assertThat(imported.unit("m", "value")).isEqualTo("gal");
  }

  @Test
  void rowForADayMayHaveChannelsGapsAndABadCell() {
    Imported imported =
        Imported.of(
            "meter,date,flow,06:00,12:00,18:00,00:00\nm,2026-06-13,in,1,,x,4\nm,2026-06-13,out,5,NA,7,8\n",
            utc().channelColumns(List.of("flow")));
    assertThat(imported.brief())
        .containsExactly(
            "m 06-13T00:00 {in=1, out=5}", "m 06-13T12:00 {out=7}", "m 06-13T18:00 {in=4, out=8}");
    assertThat(imported.faults()).containsExactly("2: 'x' in the column '18:00' is not a number");
  }

  @Test
  void standardTimeInTheHeaderOfSummerRowsIsAskedAbout() {
    String file = "time_pst,v\n2026-01-13 12:00,1\n2026-06-13 12:00,2\n";
    assertThat(refusal(file, in("America/Los_Angeles")))
        .contains("[option zone] -08:00", "[option columns]");
    assertThat(read(file, "-08:00")).isEqualTo("20:00=1 20:00=2");
    assertThat(
            Imported.of(file, in("America/Los_Angeles").columnNames(List.of("time", "v"))).brief())
        .endsWith("m 06-13T19:00 {v=2}");
  }

  @Test
  void intervalsMayRunBackwardsOrPastMidnight() {
    assertThat(Imported.of("date,18:00,12:00,06:00,00:00\n2026-06-13,4,3,2,1\n", in("UTC")).brief())
        .startsWith("m 06-13T00:00 {value=1}")
        .endsWith("m 06-13T18:00 {value=4}");
    assertThat(Imported.of("date,09:00,15:00,21:00,03:00\n2026-06-13,1,2,3,4\n", in("UTC")).brief())
        .startsWith("m 06-13T09:00 {value=1}")
        .endsWith("m 06-14T03:00 {value=4}");
  }

  @Test
  void faultyFirstPeriodIsNotTakenForTheHeader() {
    Imported imported =
        Imported.of("Period,v\nsoon,5\n2026-06-13 01:00 to 2026-06-13 02:00,6\n", in("UTC"));
    assertThat(imported.numbers("v")).containsExactly(6.0);
    assertThat(imported.rejections()).extracting(Rejection::line).containsExactly(2L);
  }

  @Test
  void numberedColumnsBesideTimesOfDayAreNoIntervals() {
    String header =
        IntStream.rangeClosed(1, 24).mapToObj(Integer::toString).collect(Collectors.joining(","));
    for (String time : List.of("1781344800", "2026-06-13 10:00")) {
      assertThat(
              Imported.of("time," + header + "\n" + time + "," + header + "\n", in("UTC")).brief())
          .singleElement()
          .asString()
          .startsWith("m 06-13T10:00 {1=1,");
    }
  }
}
