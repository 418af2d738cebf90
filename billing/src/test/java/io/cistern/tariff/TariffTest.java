package io.cistern.tariff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.container.Store;
import io.cistern.formula.Rational;
import io.cistern.internal.store.MemoryStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TariffTest {
  private static final String BUDGET =
      """
      commodity_charge: Budget
      gpcd_commodity: 55
      indoor_commodity: hhsize*gpcd*days_in_period*(1/748)
      outdoor_commodity: 2.5
      budget_commodity: indoor+outdoor
      tier_starts_commodity: [0, indoor, 100%, 150%]
      tier_prices_commodity: [1, 2, 3, 4]
      bill: commodity_charge
      """;

  static Tariff tariff(String parts) {
    return Tariff.parse("t.owrs", "rate_structure:\n  HOME:\n" + parts.indent(4));
  }

  private static Quote quote(String parts, String usage, String... attributes) {
    Map<String, String> given = new HashMap<>();
    for (int i = 0; i < attributes.length; i += 2) {
      given.put(attributes[i], attributes[i + 1]);
    }
    return tariff(parts).price("HOME", Rational.parse(usage).orElseThrow(), given);
  }

  private static String price(String parts, String usage, String... attributes) {
    return quote(parts, usage, attributes).amount().toString();
  }

  private static String tiered(String starts, String prices) {
    return "commodity_charge: Tiered\ntier_starts: %s\ntier_prices: %s\nbill: commodity_charge"
        .formatted(starts, prices);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          [0, 101]; [0, 0.05]; 100; 0
          [0, 101]; [0, 0.05]; 101; 0.05
          [0, 11]; [1, 2]; 13; 16
          [0, 15]; [1, 100]; 14.5; 64
          [1, 15]; [1, 100]; 14.5; 64
          [0, 1, 1]; [9, 9, 2]; 3; 6
          [0]; [2.01]; 0.5; 1.005
          0; 2.01; 0.5; 1.005
          """)
  void aTierEndsOneBeforeTheNextStart(String starts, String prices, String usage, String amount) {
    assertThat(price(tiered(starts, prices), usage)).isEqualTo(amount);
  }

  @Test
  void aBudgetRoundsEachTermAndStartHalfToEven() {
    // Indoor is 6.6, so 7, and outdoor is 2. 150% of 9 is 13.5, so 14.
    List<Quote.Tier> tiers = quote(BUDGET, "20", "hhsize", "3").lines().get(0).tiers();
    assertThat(tiers).map(tier -> tier.units().toString()).containsExactly("7", "2", "5", "6");
  }

  @Test
  void anAttributeOverridesAPartWithOrWithoutItsSuffix() {
    assertThat(price(BUDGET, "2", "indoor", "1")).isEqualTo("3");
    assertThat(price(BUDGET, "2", "HHsize", "1", "gpcd_commodity", "25", "gpcd", "0"))
        .isEqualTo("3");
    assertThat(price("fee: 5\nbill: fee", "0", "fee", " ")).isEqualTo("5");
  }

  @Test
  void daysComeFromTheAccountThenThePeriodThenTheClass() {
    Tariff tariff = tariff("days_in_period: 30.4\nbill: days_in_period");
    Map<String, String> own = Map.of("days_in_period", "28");
    assertThat(tariff.price("HOME", Rational.ONE, Rational.of(31), own).amount()).hasToString("28");
    assertThat(tariff.price("HOME", Rational.ONE, Rational.of(31), Map.of()).amount())
        .hasToString("31");
    assertThat(tariff.price("home", Rational.ONE, Map.of()).amount()).hasToString("30.4");
    assertThat(price("bill: days_in_period", "1")).isEqualTo("30");
  }

  @Test
  void surchargesAndSewerHaveTiersOfTheirOwn() {
    String parts =
        """
        commodity_charge: Tiered
        tier_starts: [0, 6]
        tier_prices: [1, 2]
        variable_drought_surcharge: Tiered
        tier_starts_drought: [0, 9]
        tier_prices_drought: [0, 10]
        variable_wastewater_charge: Budget
        indoor_waste: 3
        tier_starts_waste: [0, indoor]
        tier_prices_waste: [100, 0]
        sewer_charge: Budget
        sewer_budget: 4
        sewer_tier_starts: [0, 100%]
        sewer_tier_prices: [1000, 0]
        bill: commodity_charge+variable_drought_surcharge+variable_wastewater_charge+sewer_charge
        """;
    assertThat(quote(parts, "10").lines())
        .map(line -> line.amount().toString())
        .containsExactly("15", "20", "300", "4000");
  }

  @Test
  void mapsTakeJoinedKeysPairsFormulasRangesAndOtherParts() {
    String parts =
        """
        service:
          depends_on: [meter_size, season]
          values:
            - 1|1/2"|dry: [7]
            - 1|1/2"|wet: 2*usage_ccf
        season:
          depends_on: month
          values: {1: wet, 7: dry}
        factor:
          depends_on: [lot_area]
          lot_area_tier: [1, 2700]
          values: [1, 10]
        bill: service*factor
        """;
    assertThat(price(parts, "3", "meter_size", "1|1/2\"", "month", "7", "lot_area", "0"))
        .isEqualTo("7");
    assertThat(price(parts, "3", "meter_size", "1|1/2\"", "month", "1", "lot_area", "2700"))
        .isEqualTo("60");
    assertThat(tariff(parts).describe().get(0).attributes())
        .containsExactly("lot_area", "meter_size", "month");
    assertThatThrownBy(() -> price(parts, "3", "meter_size", "2\"", "month", "1"))
        .hasMessageContaining("service has no value for the meter_size|season '2\"|wet'");
    assertThatThrownBy(() -> price(parts, "3", "month", "1"))
        .hasMessageContaining("service needs 'meter_size'");
  }

  @Test
  void linesAddUpAndEachTierStandsOnce() {
    String parts =
        tiered("[0, 6]", "[1, 2]").replace("bill: commodity_charge", "")
            + "fee: 10\ntax: commodity_charge/3\nbill: tax + 1.1*(fee+commodity_charge) - (1+fee)";
    Quote quote = quote(parts, "7");
    assertThat(quote.lines())
        .map(line -> line.name() + " " + line.amount() + " " + line.tiers().size())
        .containsExactly(
            "tax 3 0", "fee 10 0", "commodity_charge 9 2", "subtotal * 1.1 1.9 0", "(1+fee) -11 0");
    assertThat(quote.amount()).hasToString("12.9");
  }

  @Test
  void tiersShareOutEveryUnit() {
    Random random = new Random(4);
    Tariff tariff = tariff(BUDGET);
    for (int i = 0; i < 500; i++) {
      Rational usage = Rational.of(random.nextInt(1_000_000), 28_317);
      Quote quote = tariff.price("HOME", usage, Map.of("hhsize", "" + random.nextInt(9)));
      List<Quote.Tier> tiers = quote.lines().get(0).tiers();
      assertThat(tiers.stream().map(Quote.Tier::units).reduce(Rational::add)).contains(usage);
      assertThat(tiers.stream().map(Quote.Tier::amount).reduce(Rational::add))
          .contains(quote.amount());
    }
  }

  @Test
  void faultsAreNamedWhenAddedAndWhenPriced() {
    Map.of(
            "a: b+1\nb: 2*a\nbill: a",
            "(t.owrs, line 3): its parts form a cycle: a -> b -> a",
            tiered("[0, 20, 19]", "[1, 2, 3]"),
            "line 4): tier_starts: the starts are out of order: 19 follows 20",
            tiered("[0, plenty]", "[1, 2]"),
            "'plenty' is an unknown word",
            tiered("[0, 5]", "[1, 2]").replace("Tiered", "Teired"),
            "'Teired' is an unknown word",
            tiered("[0, 5]", "[1]"),
            "tier_starts has 2 tiers, but tier_prices has 1",
            tiered("[0, 100%]", "[1, 2]"),
            "its charge must be Budget",
            tiered("0", "1") + "+drought_surcharge\ndrought_surcharge: Tiered",
            "the class has no tier_starts_drought",
            "fee: 1,50\nbill: fee",
            "unexpected ','",
            "fee: [1, 2]\nbill: fee",
            "fee is a list",
            "fee: 3",
            "it has no 'bill'")
        .forEach(
            (parts, cause) -> {
              assertThatThrownBy(() -> tariff(parts).check()).hasMessageContaining(cause);
              assertThatThrownBy(() -> price(parts, "1")).hasMessageContaining(cause);
            });
    assertThatThrownBy(() -> price("fee: 1/usage_ccf\nbill: fee", "0"))
        .hasMessageContaining("fee fails: division by zero");
  }

  @Test
  void aFaultyClassLeavesTheOthersUsable() {
    Tariff tariff =
        Tariff.parse("t", "rate_structure:\n  A: {bill: 1+}\n  B: {bill: 2, x: 1+}\n  C:");
    tariff.check();
    assertThat(tariff.describe()).map(ClassReport::usable).containsExactly(false, true, false);
    assertThat(tariff.price("B", Rational.ONE, Map.of()).amount()).hasToString("2");
  }

  @Test
  void readsAClassThatIsAListOfParts() {
    assertThat(price("- fee: 2\n- bill: fee*usage_ccf", "3")).isEqualTo("6");
  }

  @Test
  void casesComeBackInOrderWithAmountsOrErrors(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("t.owrs"), tariff("bill: Rate*usage_ccf + rate/3").text());
    Path table =
        Files.writeString(
            folder.resolve("cases.csv"),
            """
 Tariff,Class,Usage,Rate,rate,amount
 t.owrs,HOME,2,10,1,old
 t.owrs,SHOP,2,,,
 gone.owrs,HOME,2,,,
 t.owrs,HOME,lots,,,
 t.owrs,HOME,1,3,,
 """);
    Cases cases = Cases.open(table);
    assertThat(cases.columns())
        .containsExactly("tariff", "class", "usage", "Rate", "rate", "amount", "error");
    assertThat(
            cases
                .map(row -> row.error().orElseGet(() -> row.amount().orElseThrow().toString()))
                .toList())
        .satisfiesExactly(
            row -> assertThat(row).isEqualTo("20.33333333333333333333333333333333"),
            row -> assertThat(row).contains("the class 'SHOP'"),
            row -> assertThat(row).contains("gone.owrs"),
            row -> assertThat(row).contains("line 5: the usage 'lots'"),
            row -> assertThat(row).isEqualTo("4"));
  }

  @Test
  void casesTakeNumbersAsSpreadsheetsWriteThem(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("t.owrs"), tariff("bill: usage_ccf").text());
    String rows =
        Stream.of("16,5", "1,250.25", "1,250")
            .map(usage -> "t.owrs;HOME;" + usage + "\n")
            .collect(Collectors.joining());
    Path table = Files.writeString(folder.resolve("cases.csv"), "tariff;class;usage\n" + rows);
    assertThat(
            Cases.open(table)
                .map(row -> row.amount().map(Rational::toString).orElse("refused"))
                .toList())
        .containsExactly("16.5", "1250.25", "refused");
  }

  @Test
  void aTariffThatWasStoredWithNoBreakSpacesStillPrices() {
    String text = "rate_structure:\n\u00a0\u00a0HOME:\n  \u00a0\u00a0bill:\u00a02 * usage_ccf\n";
    Tariff stored = new TariffVersion("old", Tariffs.ALWAYS, "", text).parse();
    assertThat(stored.price("HOME", Rational.of(7), Map.of()).amount()).isEqualTo(Rational.of(14));
  }

  @Test
  void showsEachTierAsItWasUnderstood() {
    assertThat(tariff(tiered("[0, 15, 41]", "[1, 2, 3]")).describe().get(0).entries())
        .map(ClassReport.Entry::value)
        .containsExactly("commodity_charge", "0 to 14 at 1", "14 to 40 at 2", "above 40 at 3");
  }

  @ParameterizedTest
  @CsvSource({
    "7/1/2017, Bi-Monthly, kgal, 2017-07-01, 61, 3785.411784",
    "2017-07-1, Annually, kilolitre, 2017-07-01, 365, 1000",
    "1 Jul 2017, monthly, m3, 2017-07-01, 30, 1000",
    "'July 1, 2017', monthly, hcf, 2017-07-01, 30, 2831.6846592",
    "07-02-2017, quarterly, '', 2017-07-02, 91, 2831.6846592"
  })
  void readsMetadataInItsSpellings(
      String date, String frequency, String unit, LocalDate effective, int days, String liters) {
    Tariff tariff = withMetadata(date, frequency, unit);
    assertThat(tariff.effectiveDate()).contains(effective);
    assertThat(tariff.normalDays()).isEqualTo(days);
    assertThat(tariff.litersPerUnit()).hasToString(liters);
  }

  @Test
  void refusesMetadataThatItWouldHaveToGuess() {
    assertThatThrownBy(() -> withMetadata("25/06/2018", "monthly", "ccf").check())
        .hasMessageContaining("line 2: the effective_date '25/06/2018'");
    assertThatThrownBy(() -> withMetadata("", "often", "ccf").check())
        .hasMessageContaining("'often'");
    assertThatThrownBy(() -> withMetadata("", "", "jug").check()).hasMessageContaining("'jug'");
  }

  private static Tariff withMetadata(String date, String frequency, String unit) {
    return Tariff.parse(
        "t",
        """
        metadata:
          effective_date: %s
          bill_frequency: %s
          bill_unit: %s
        rate_structure: {HOME: {bill: 1}}
        """
            .formatted(date, frequency, unit));
  }

  @Test
  void storesPriceChangesAndKeepsWhatWasReplaced() {
    try (Store store = MemoryStores.newStore()) {
      Tariffs tariffs = new Tariffs(store);
      assertThat(tariffs.versions("town")).isEmpty();
      TariffVersion later = tariffs.add("Town", withMetadata("2018-01-01", "", ""));
      TariffVersion first = tariffs.add("Town", withMetadata("2017-01-01", "", ""));
      tariffs.add("Town2", withMetadata("", "", ""));
      Instant before = store.now();
      TariffVersion corrected = tariffs.add("Town", withMetadata("2017-01-01", "", "kgal"));
      assertThat(tariffs.versions("TOWN")).containsExactly(corrected, later);
      assertThat(tariffs.asOf(before).versions("town")).containsExactly(first, later);
      assertThat(tariffs.all()).hasSize(3);
    }
  }
}
