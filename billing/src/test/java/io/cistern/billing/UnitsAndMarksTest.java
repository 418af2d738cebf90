package io.cistern.billing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.Imported;
import io.cistern.table.Input;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a file says of its own values reaches the bill. Each file has the three days' readings. */
class UnitsAndMarksTest {
  private static final BillingPeriod THREE_DAYS = Utility.days("2026-06-01", "2026-06-04");

  private final Utility town = new Utility();

  @BeforeEach
  void openAccount() {
    town.account("A", "m");
  }

  @ParameterizedTest
  @CsvSource({
    "v(m3),,,A billed 720 L 7.20",
    "v_m3,,,A billed 720 L 7.20",
    "v(m3),kL,,A billed 720 L 7.20",
    "v(m3),,10,A billed 7200 L 72.00",
    "v(pulses),L,100,A billed 72 L 0.72",
    "v(main),m3,,A billed 720 L 7.20",
    "v(m3),gal,,unit",
    "v(m3),,1000,unit",
    "v(L/s),,,unit",
    "v(kWh),L,,unit",
    "v(pulses),,,unit"
  })
  void meterTakesItsColumnsUnitOrIsHeld(
      String column, @Nullable String unit, @Nullable String multiplier, String outcome) {
    load("time," + column, "2026-06-01,0.24", "2026-06-02,0.25", "2026-06-03,0.23");
    town.meters(
        "m column=%s unit=%s multiplier=%s"
            .formatted(column, Strings.nullToEmpty(unit), Strings.nullToEmpty(multiplier)));
    Bill bill = town.bill(THREE_DAYS);
    assertThat(bill.isHeld() ? bill.reasonCode() : Utility.brief(bill)).isEqualTo(outcome);
  }

  @Test
  void fileInAnotherUnitIsConvertedExactlyOrRefused() {
    town.meters("m column=v");
    load("time,v", "-,gal", "2026-06-01,100");
    assertThat(load("time,v", "-,kgal", "2026-06-02,0.25", "2026-06-03,0.05")).isEmpty();
    assertThat(load("time,v", "-,m3", "2026-06-03,1"))
        .singleElement()
        .asString()
        .contains("no exact value in gal");
    assertThat(load("time,v", "-,psi", "2026-06-03,1"))
        .singleElement()
        .asString()
        .contains("different things");
    assertThat(town.bill(THREE_DAYS).liters()).isEqualByComparingTo("1514.1647136");
  }

  @Test
  void loggersTotalIsStampedAtItsEnd() {
    town.meters("m column=Flow_Tot");
    load("time,Flow_Tot", "2026-06-01,5000", "2026-06-02,200", "2026-06-03,100", "2026-06-04,300");
    assertThat(Utility.brief(town.bill(THREE_DAYS))).isEqualTo("A billed 600 L 6.00");
  }

  @Test
  void sourcesEstimateCountsAsOneAndItsForecastAsNothing() {
    load(
        "time,liters,quality", "2026-06-01,200,A", "2026-06-02,100,E52", "2026-06-03,300,forecast");
    assertThat(town.bill(THREE_DAYS).reasonCode()).isEqualTo("missing");
    load("time,liters,quality", "2026-06-03,150,A");
    Bill bill = town.bill(THREE_DAYS);
    assertThat(Utility.brief(bill)).isEqualTo("A estimated 450 L 4.50");
    assertThat(bill.estimatedLiters()).isEqualByComparingTo("100");
  }

  @Test
  void estimatedReadOfRegisterIsTruedUpByTheNextRealOne() {
    town.meters("m kind=register");
    load("time,liters,read_type", "2026-05-01,0,actual", "2026-06-01,25000,estimate");
    assertThat(town.briefs("2026-05")).containsExactly("A estimated 25000 L 250.00");
    load("time,liters,read_type", "2026-07-01,36600,actual");
    assertThat(town.briefs("2026-06"))
        .containsExactly("A estimated 18000 L 180.00", "A estimated 18600 L 186.00 r2 -64.00");
  }

  @ParameterizedTest
  @CsvSource({"1,17,billed", "1,9,estimated", "1,12,held", "19,17,held"})
  void greenButtonSaysWhatIsNoMeasuredConsumption(int direction, int quality, String status) {
    town.meters("m column=value");
    String reading =
        "<IntervalReading><ReadingQuality><quality>%d</quality></ReadingQuality><timePeriod><duration>86400</duration>"
            + "<start>%d</start></timePeriod><value>%d</value></IntervalReading>";
    long start = Utility.at("2026-06-01").getEpochSecond();
    load(
        "<feed><entry><content><ReadingType><flowDirection>%d</flowDirection><powerOfTenMultiplier>-1</powerOfTenMultiplier>"
            .formatted(direction),
        "<uom>42</uom></ReadingType></content></entry><entry><content><IntervalBlock>",
        reading.formatted(17, start, 6)
            + reading.formatted(17, start + 86_400, 5)
            + reading.formatted(quality, start + 172_800, 7),
        "</IntervalBlock></content></entry></feed>");
    town.meters("m interval=1d");
    Bill bill = town.bill(THREE_DAYS);
    assertThat(bill.status()).hasToString(status);
    assertThat(bill.total())
        .isEqualTo(bill.isHeld() ? Optional.empty() : Optional.of(new BigDecimal("18.00")));
  }

  /** Imports a file for the sensor, and returns why rows were rejected. */
  private List<String> load(String... lines) {
    Input file = Input.of("file", String.join("\n", lines).getBytes(UTF_8));
    return Imported.into(town.store, file, ImportOptions.builder().zone(Utility.ZONE).sensor("m"))
        .faults();
  }
}
