package io.cistern.ingest;

import static io.cistern.ingest.Imported.refusal;
import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The formats in which meter data is exchanged: NEM12 and CMEP. */
class MeterFormatsTest {
  @Test
  void nem12KeepsMarketTimeChannelsUnitsAndQualities() {
    Imported imported = Imported.of(SampleFiles.NEM12, utc().zone(ZoneId.of("Australia/Adelaide")));
    assertThat(imported.brief())
        .containsExactly(
            "X000000001 06-12T14:00 {B1=0.5, B1_quality='E52', E1=1, E1_quality='A'}",
            "X000000001 06-12T20:00 {E1=2, E1_quality='A'}",
            "X000000001 06-13T02:00 {B1=0.25, B1_quality='E52', E1=3, E1_quality='S14'}");
    assertThat(imported.counts()).containsExactly(5L, 5L, 0L, 0L);
    assertThat(imported.unit("X000000001", "E1")).isEqualTo("kWh");
  }

  @Test
  void nem12OfHalfHoursGivesFortyEightReadingsADay() {
    String day = "300,202606%d," + "0.5,".repeat(48) + "A,,,20260615080000,\n";
    Imported imported =
        Imported.of("200,X1,E1,1,E1,N1,S1,KWH,30,\n" + day.formatted(13) + day.formatted(14));
    assertThat(imported.numbers("E1")).hasSize(96).containsOnly(0.5);
    assertThat(imported.brief()).last().asString().startsWith("X1 06-14T13:30");
  }

  @Test
  void nem12DaysAfterAFaultyChannelGoToNoOther() {
    Imported imported =
        Imported.of(SampleFiles.NEM12.replace("KWH,720", "KWH,7").replace("400,3,3,S14,32,\n", ""));
    assertThat(imported.numbers("E1")).containsExactly(1.0, 2.0);
    assertThat(imported.faults())
        .containsExactly(
            "3: its quality varies, and no record 400 gives it",
            "6: its interval '7' is not a number of minutes that divides a day",
            "7: no sound record 200 stands before it");
  }

  @Test
  void nem12WithTooManyOrTooFewValuesIsRejected() {
    for (String values : List.of(".5,", ".5,1,2,")) {
      assertThat(Imported.of(SampleFiles.NEM12.replace(".5,0.25,", values)).faults())
          .containsExactly("8: it does not have 2 values and then their quality");
    }
  }

  @Test
  void nem12WithoutItsEndAndNem13AreRefused() {
    assertThat(refusal(SampleFiles.NEM12.replace("\n900\n", "\n"), utc())).contains("cut short");
    assertThat(refusal(SampleFiles.NEM12.replace("NEM12", "NEM13"), utc())).contains("only NEM12");
  }

  @Test
  void cmepGivesIntervalsAtTheirStartAndRegistersWhenTheyWereRead() {
    Imported imported = Imported.of(SampleFiles.CMEP);
    assertThat(imported.brief())
        .containsExactly(
            "M1 06-02T07:00 {CF=0.3, CF_flags='R0', CF_quality='actual'}",
            "M1 06-02T09:00 {CF=0.6, CF_flags='E4', CF_quality='estimated'}",
            "M1 06-02T10:00 {CFREG=512, CFREG_quality='actual'}");
    assertThat(imported.unit("M1", "CFREG")).isEqualTo("ft3");
    assertThat(refusal(SampleFiles.CMEP, ImportOptions.builder())).contains("[option zone]");
  }

  @Test
  void cmepHasASensorForEachMeterAndLosesOnlyAFaultyRecord() {
    String record =
        "MEPMD01,20080501,V,U,1,R,202606031515,%s,%s,W,CF,1.0,00000100,3,202606020800,R0,%s,202606020900,R0,%s,202606021000,R0,%s\n";
    String file =
        record.formatted("A", "OK", 8, 9, 6)
            + record.formatted("B", "OK", 1, 2, 3)
            + record.formatted("C", "SUMMARY", 1, 2, 3)
            + record.formatted("D", "OK", 1, 2, 3).replace(",R0,3", "");
    Imported imported = Imported.of(file);
    assertThat(imported.numbers("CF")).containsExactly(8.0, 9.0, 6.0, 1.0, 2.0, 3.0);
    assertThat(imported.rejections()).extracting(Rejection::line).containsExactly(3L, 4L);
    assertThat(refusal(file, utc().sensor("one"))).contains("would merge");
  }

  @Test
  void cmepKeepsEachChannelsRepeatedHour() {
    String record =
        "MEPMD01,20080501,V,U,1,R,202611020000,M,OK,W,%s,1,00000100,4,202611010000,R,1,202611010100,R,2,202611010100,R,3,202611010200,R,4\n";
    assertThat(
            Imported.of(
                    record.formatted("GAL") + record.formatted("GALREG"),
                    utc().zone(ZoneId.of("America/New_York")))
                .brief())
        .map(row -> row.replaceAll(".*T(\\d\\d):00 |,? ?\\w+='\\w+'", "$1"))
        .containsExactly(
            "03{GAL=1}",
            "04{GAL=2, GALREG=1}",
            "05{GAL=3, GALREG=2}",
            "06{GAL=4, GALREG=3}",
            "07{GALREG=4}");
  }
}
