package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.billing.ledger.Bills;
import io.cistern.column.Nanos;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded towns whose meters have jitter, reverse flow, rollovers and reads off their track. */
class BillingPropertiesTest {
  private static final LocalDate START = LocalDate.of(2026, 2, 20);
  private static final int DAYS = 60;
  private static final int METERS = 6;
  private static final int WRAP = 100_000;

  /** Every third meter gives intervals, stamped by turns; the others are registers. */
  private record Series(int number, long[] times, double[] values, long[] trueTenths) {
    static Series random(int number, Random random) {
      int size = (DAYS + 20) * 8;
      Series series = new Series(number, new long[size], new double[size], new long[size]);
      long start = Nanos.of(START.minusDays(10).atStartOfDay(Utility.ZONE).toInstant());
      long register = random.nextInt(10 * WRAP);
      int wrongFor = 0;
      for (int i = 0; i < size; i++) {
        long jitter = series.isRegister() ? random.nextInt(3) * 600 : 0;
        series.times[i] = start + (i * 3L * 3600 + jitter) * Nanos.PER_SECOND;
        long used = random.nextInt(series.isRegister() ? 9000 : 900);
        register += series.isRegister() && random.nextInt(60) == 0 ? -used / 100 : used;
        wrongFor =
            i > 90 && i < size - 100 && wrongFor < -2 && random.nextInt(40) == 0
                ? random.nextInt(1, 9)
                : wrongFor - 1;
        series.trueTenths[i] = register;
        long shown =
            !series.isRegister()
                ? used
                : number % 3 == 1 ? register % (10 * WRAP) : register + 5000;
        boolean wrong = series.isRegister() && wrongFor > 0;
        series.values[i] = wrong ? (number % 3 == 1 ? 9e9 : 0) : shown / 10.0;
      }
      return series;
    }

    boolean isRegister() {
      return number % 3 > 0;
    }

    void describeTo(Utility town) {
      town.account("A" + number, "m" + number);
      town.meters(
          "m"
              + number
              + (!isRegister()
                  ? " stamped=" + (number == 0 ? "start" : "end")
                  : " kind=register wraps_at=" + (number % 3 == 1 ? WRAP : "")));
    }

    void write(Utility town, int from, int to) {
      town.write(
          "m" + number, Arrays.copyOfRange(times, from, to), Arrays.copyOfRange(values, from, to));
    }

    /** Returns the true total, in tenths, up to the last good reading that counts before a time. */
    long totalAt(Instant time) {
      int last = times.length - 1;
      while (times[last] > Nanos.of(time) - (number == 0 ? 1 : 0)
          || (isRegister() && (values[last] == 0 || values[last] == 9e9))) {
        last--;
      }
      return trueTenths[last];
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void usageOverAnySplitAddsUpToTheTrueWhole(int seed) {
    Random random = new Random(seed);
    List<Series> all = series(random);
    Utility town = inOrder(all);
    BillingPeriod whole = period(0, DAYS);
    List<Bill> undivided = town.run(BillRequest.of(whole).withDryRun(true)).bills().toList();
    List<BillingPeriod> parts = new ArrayList<>();
    for (int from = 0, to; from < DAYS; from = to) {
      to = from + random.nextInt(4, 25);
      to = to > DAYS - 4 ? DAYS : to;
      parts.add(period(from, to));
    }
    Collections.shuffle(parts, random);

    parts.forEach(
        part -> assertThat(town.run(BillRequest.of(part)).totals().issued()).isEqualTo(METERS));

    for (Series series : all) {
      BigDecimal truth =
          BigDecimal.valueOf(
              series.totalAt(whole.range().to()) - series.totalAt(whole.range().from()), 1);
      List<Bill> bills = new Bills(town.store).ofAccount("A" + series.number);

      assertThat(bills.stream().map(Bill::liters).reduce(BigDecimal.ZERO, BigDecimal::add))
          .isEqualByComparingTo(undivided.get(series.number).liters())
          .isEqualByComparingTo(truth);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void billsDependNeitherOnTheOrderOfImportNorOnTheNumberOfTasks(int seed) {
    Random random = new Random(seed);
    List<Series> all = series(random);
    Utility shuffled = new Utility();
    List<Runnable> imports = new ArrayList<>();
    for (Series series : all) {
      imports.add(() -> series.describeTo(shuffled));
      for (int from = 0; from < series.times.length; from += 50) {
        int start = Math.max(0, from - random.nextInt(30));
        int end = Math.min(series.times.length, from + 50);
        imports.add(() -> series.write(shuffled, start, end));
      }
    }
    Collections.shuffle(imports, random);
    imports.forEach(Runnable::run);
    shuffled.tasks = random.nextInt(2, METERS + 1);

    assertThat(shuffled.run("2026-03").bills().map(Bill::values).toList())
        .hasSize(METERS)
        .isEqualTo(inOrder(all).run("2026-03").bills().map(Bill::values).toList());
  }

  private static List<Series> series(Random random) {
    return IntStream.range(0, METERS).mapToObj(number -> Series.random(number, random)).toList();
  }

  private static Utility inOrder(List<Series> all) {
    Utility town = new Utility();
    for (Series series : all) {
      series.describeTo(town);
      series.write(town, 0, series.times.length);
    }
    return town;
  }

  private static BillingPeriod period(int from, int to) {
    return new BillingPeriod(START.plusDays(from), START.plusDays(to), Utility.ZONE);
  }
}
