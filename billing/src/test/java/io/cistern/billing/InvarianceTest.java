package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Nanos;
import io.cistern.unit.Volumes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What changes nothing changes no bill. */
class InvarianceTest {
  private static final int MONTHS = 3;

  static IntStream seeds() {
    return IntStream.range(0, 6);
  }

  /** A way to deliver one house's water. */
  private record Way(boolean dial, int hours, int jitterSeconds, String unit) {}

  @ParameterizedTest
  @MethodSource("seeds")
  void unitJitterPaceAndNewVersionOfTheSamePricesChangeNothing(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int hours = House.hourOf(House.START.plusMonths(MONTHS - 1));
    TrueWater water = new TrueWater(hours + 24, random);
    Utility town = new Utility();
    town.tariff("town", "2000-01-01", Utility.TOWN);
    town.tariff("again", "2000-01-01", Utility.TOWN);
    town.tariff("again", House.START.plusDays(random.nextInt(1, 58)).toString(), Utility.TOWN);
    int accounts = 0;
    for (boolean dial : List.of(true, false)) {
      for (int pace : List.of(1, 6, 24)) {
        for (int jitter : List.of(0, 20)) {
          for (String unit : List.of("L", "m3", "dL")) {
            String id = "A" + accounts++;
            town.account(id, id, "tariff=" + (random.nextBoolean() ? "town" : "again"));
            deliver(town, id, water, hours, new Way(dial, pace, jitter, unit), random);
          }
        }
      }
    }
    for (int month = 0; month < MONTHS - 1; month++) {
      BillingPeriod period = SimulatedTown.month(month);
      long truth = water.between(House.hourOf(period.from()), House.hourOf(period.to()));
      // The readings stop with the last month, so nothing shows how a holiday at its end ends.
      boolean away = month == MONTHS - 2 && water.between(hours - 48, hours) == 0;
      // 20 fixed; then 1, 2 and 4 for each cubic metre up to 10, up to 20, and beyond.
      long thousandths =
          20_000 + truth + Math.max(0, truth - 10_000) + 2 * Math.max(0, truth - 20_000);
      BigDecimal total = BigDecimal.valueOf(thousandths, 3).setScale(2, RoundingMode.HALF_UP);
      List<Bill> bills = town.run(BillRequest.of(period)).bills().toList();
      assertThat(bills)
          .hasSize(accounts)
          .extracting(bill -> bill.liters() + " " + bill.total().orElse(null))
          .containsOnly(truth + " " + total);
      assertThat(bills)
          .extracting(bill -> bill.status() + " " + bill.flags())
          .isSubsetOf("billed []", "billed [zero]", away ? "estimated [idle]" : "billed [high]");
    }
  }

  private static void deliver(
      Utility town, String sensor, TrueWater water, int hours, Way way, SplittableRandom random) {
    town.meters(sensor + " unit=" + way.unit + " kind=" + (way.dial ? "register" : "interval"));
    int[] at = IntStream.iterate(0, hour -> hour <= hours, hour -> hour + way.hours).toArray();
    BigDecimal unit = Volumes.litersPer(way.unit);
    town.write(
        sensor,
        Arrays.stream(at)
            .mapToLong(
                hour ->
                    Nanos.of(
                        House.timeOf(hour)
                            .plusSeconds(
                                random.nextInt(-way.jitterSeconds, way.jitterSeconds + 1))))
            .toArray(),
        Arrays.stream(at)
            .mapToLong(
                hour ->
                    way.dial ? 70_000 + water.upTo(hour) : water.between(hour, hour + way.hours))
            .mapToDouble(
                liters ->
                    BigDecimal.valueOf(liters).divide(unit, MathContext.DECIMAL128).doubleValue())
            .toArray());
  }
}
