package io.cistern.ingest;

import static io.cistern.ingest.Imported.refusal;
import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A guess at the time or the sensor is checked against the data, and a doubt stops the import. */
class GuessesTest {
  private static final String TWO_CHANNELS =
      """
      Meter;Date;Time;Register;Volume
      c1;13/06/2026;00:00;Forward;10,5
      c1;13/06/2026;00:00;Reverse;0,0
      c1;13/06/2026;01:00;Forward;11,5
      c1;13/06/2026;01:00;Reverse;0,0
      c1;13/06/2026;02:00;Forward;12,5
      c1;13/06/2026;02:00;Reverse;0,0
      """;

  @Test
  void dateOfInstallationIsNotTheTime() {
    assertThat(
            Imported.of(
                    """
        Meter,Install_Date,Flow,Flow_Time
        b1,2019-04-02 09:30,5,2026-06-13 00:59
        b1,2019-04-02 09:30,6,2026-06-13 01:59
        b1,2019-04-02 09:30,7,2026-06-13 02:59
        """)
                .numbers("Flow"))
        .containsExactly(5.0, 6.0, 7.0);
  }

  @Test
  void twoEquallyLikelyTimesAreAskedAboutEvenWithOneRowForEachMeter() {
    String file =
        "meter,Fitted Date,Read Date,liters\na,2019-04-02,2026-06-13,5\nb,2020-01-07,2026-06-13,6\n";
    assertThat(refusal(file, utc()))
        .contains("'Fitted Date', 'Read Date' could be the time", "[option time-column]");
    assertThat(Imported.of(file, utc().timeColumns(List.of("Read Date"))).brief())
        .allMatch(row -> row.contains(" 06-13T00:00 "));
  }

  @Test
  void likelierNameThatPutsRowsOnOneInstantIsAskedAbout() {
    String file =
        "meter,date,sampled,liters\na,2026-07-01,2026-06-13 01:00,5\na,2026-07-01,2026-06-13 02:00,6\n";
    assertThat(refusal(file, utc())).contains("lines 2 and 3", "[option time-column] 'sampled'");
  }

  @Test
  void modelIsNotTakenForTheSensor() {
    String file =
        """
        {"meter":"modelx","id":"10000001","total_m3":6.408,"timestamp":"2026-06-13T00:00:00Z"}
        {"meter":"modelx","id":"10000002","total_m3":71.002,"timestamp":"2026-06-13T00:00:07Z"}
        {"meter":"modelx","id":"10000001","total_m3":6.419,"timestamp":"2026-06-13T01:00:00Z"}
        """;
    assertThat(refusal(file, utc())).contains("'meter' or in 'id'", "[option sensor-column]");
    assertThat(Imported.of(file, utc().sensorColumn("id")).result().sensors()).isEqualTo(2);
  }

  @Test
  void rowNumbersAndAnExchangedSerialAreNoSensors() {
    assertThat(
            Imported.of(
                    "id,meter_id,serial,time,v\n1,a,S1,2026-06-13,1\n2,a,S1,2026-06-14,2\n3,a,S2,2026-06-15,3\n4,a,S2,2026-06-16,4\n")
                .sum("v"))
        .isEqualTo(10);
  }

  @Test
  void rowForEachChannelIsAskedAboutAndThenGivesAColumnForEach() {
    assertThat(refusal(TWO_CHANNELS, utc())).contains("[option channel-column] 'Register'");
    Imported imported = Imported.of(TWO_CHANNELS, utc().channelColumns(List.of("Register")));
    assertThat(imported.brief())
        .containsExactly(
            "c1 06-13T00:00 {Forward=10.5, Reverse=0}",
            "c1 06-13T01:00 {Forward=11.5, Reverse=0}",
            "c1 06-13T02:00 {Forward=12.5, Reverse=0}");
    assertThat(imported.counts()).containsExactly(6L, 6L, 0L, 0L);
    assertThat(imported.result().notes()).isEmpty();
  }

  @Test
  void channelsKeepTheirUnitsAndMarks() {
    Imported imported =
        Imported.of(
            """
        meter,time,kind,port,value,uom,read type
        m,2026-06-13,use,1,2,m3,E
        m,2026-06-13,use,2,3,gal,A
        m,2026-06-13,,,4,gal,A
        """,
            utc().channelColumns(List.of("kind", "port")));
    assertThat(imported.brief())
        .containsExactly("m 06-13T00:00 {use_1=2, use_1_quality='E', use_2=3, use_2_quality='A'}");
    assertThat(List.of(imported.unit("m", "use_1"), imported.unit("m", "use_2")))
        .containsExactly("m3", "gal");
    assertThat(imported.faults()).containsExactly("4: it names no channel");
  }

  @Test
  void eachChannelPassesThroughTheRepeatedHourByItself() {
    StringBuilder file = new StringBuilder("meter,time,channel,v\n");
    int value = 0;
    for (String time : List.of("01:00", "02:00", "02:00", "03:00")) {
      file.append(
          "m,2026-10-25 %1$s,in,%2$d\nm,2026-10-25 %1$s,out,-%2$d\n".formatted(time, ++value));
    }
    assertThat(
            Imported.of(
                    file.toString(),
                    utc().zone(ZoneId.of("Europe/Madrid")).channelColumns(List.of("channel")))
                .brief())
        .containsExactly(
            "m 10-24T23:00 {in=1, out=-1}",
            "m 10-25T00:00 {in=2, out=-2}",
            "m 10-25T01:00 {in=3, out=-3}",
            "m 10-25T02:00 {in=4, out=-4}");
  }

  @Test
  void oneMeterWithASecondChannelIsFoundAmongThousands() {
    StringBuilder file = new StringBuilder("meter,time,channel,liters\n");
    for (int i = 0; i < 60_000; i++) {
      file.append('m').append(i % 3000).append(',').append(1781308800 + i / 3000).append(",1,5\n");
    }
    assertThat(refusal(file + "m77,1781308800,2,0\n", utc()))
        .contains("lines 79 and 60002", "'channel'");
  }

  @Test
  void aRowWithALabelOfItsOwnIsNoCorrection() {
    String file = "meter,time,liters,Note\nm,2026-06-12,1,\nm,2026-06-13,2,\nm,2026-06-14,4,\n";
    assertThat(refusal(file + "m,2026-06-14,7,Total\n", utc()))
        .contains("lines 4 and 5", "[option keep-last]");
  }

  @Test
  void fewCorrectionsPassAndManyNeedTheOption() {
    String file = "meter,time,liters,quality\nm,2026-06-13,1,E\nm,2026-06-13,2,A\n";
    assertThat(Imported.of(file).numbers("liters")).containsExactly(2.0);
    String many = file + "m,2026-06-13,3,A\nm,2026-06-13,4,A\n";
    assertThat(refusal(many, utc())).contains("[option keep-last]");
    assertThat(Imported.of(many, utc().keepLast(true)).numbers("liters")).containsExactly(4.0);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void rowThatSpansTheOthersIsTheirTotal(int place) {
    List<String> rows =
        new ArrayList<>(
            List.of(
                "2026-06-01 00:00;2026-06-02 00:00;100",
                "2026-06-02 00:00;2026-06-03 00:00;200",
                "2026-06-03 00:00;2026-06-04 00:00;300"));
    rows.add(place, "2026-06-01 00:00;2026-06-04 00:00;600");
    Imported imported =
        Imported.of("From;Until;Liters\n" + String.join("\n", rows), utc().sensor("m"));
    assertThat(imported.numbers("Liters")).containsExactly(100.0, 200.0, 300.0);
    assertThat(imported.result().notes())
        .singleElement()
        .asString()
        .endsWith("totals: 1, from line " + (place + 2) + ".");
  }

  @Test
  void totalIsFoundBelowThousandsOfRows() {
    StringBuilder file = new StringBuilder("end time,start time,liters\n");
    for (int i = 0; i < 3000; i++) {
      file.append(1781308860 + 60 * i).append(',').append(1781308800 + 60 * i).append(",1\n");
    }
    assertThat(Imported.of(file + "1781488800,1781308800,3000\n", utc().sensor("m")).sum("liters"))
        .isEqualTo(3000);
  }

  @ParameterizedTest
  @CsvSource({
    "Volume (m3),m3",
    "Flow [L/s],L/s",
    "Temp (°C),°C",
    "Use (imp gal),imp gal",
    "Volume (north),''",
    "Liters (estimated),''",
    "Reading (Meter 2),''",
    "Use (in/out total),''"
  })
  void bracketsAreAUnitOnlyIfTheyHoldOne(String name, String unit) {
    assertThat(Imported.of("meter,time," + name + "\nm,2026-06-13,1\n").unit("m", name))
        .isEqualTo(unit);
  }

  @Test
  void loggersMarkForNoValueIsMissingOnlyInItsOwnFormat() {
    assertThat(Imported.of(SampleFiles.TOA5.replace("12.5", "-7999")).numbers("Level(1)"))
        .isEmpty();
    assertThat(Imported.of("meter,time,v\nm,2026-06-13,-7999\n").numbers("v"))
        .containsExactly(-7999.0);
  }

  @Test
  void flagThatMakersWriteDifferentlyCostsNoReading() {
    StringBuilder file = new StringBuilder("time,meter,liters,peak\n");
    for (int i = 0; i < 2000; i++) {
      file.append(1781308800 + i).append(",f1,1,").append(i == 0).append('\n');
    }
    Imported imported = Imported.of(file + "1781308800,f2,4,0\n1781308801,f2,5,0\n");
    assertThat(imported.faults()).isEmpty();
    assertThat(imported.brief()).hasSize(2002).contains("f2 06-13T00:00 {liters=4, peak='0'}");
  }

  @Test
  void sensorThatIsUnavailableHasNoValue() {
    Imported imported =
        Imported.of(
            """
        entity_id,state,last_changed
        sensor.w,100.5,2026-06-13T00:00:00.000Z
        sensor.w,unavailable,2026-06-13T00:10:00.000Z
        sensor.w,unknown,2026-06-13T00:10:01.000Z
        sensor.w,100.7,2026-06-13T00:20:00.000Z
        """,
            utc().sensorColumn("entity_id"));
    assertThat(imported.faults()).isEmpty();
    assertThat(imported.numbers("state")).containsExactly(100.5, 100.7);
  }

  @Test
  void pointsBetweenCommasAreFractions() {
    assertThat(
            Imported.of(
                    "Date,Time,Temp\n13.06.26,10:00:00,18.771\n13.06.26,10:15:00,18.200\n",
                    utc().sensor("m"))
                .numbers("Temp"))
        .containsExactly(18.771, 18.2);
  }
}
