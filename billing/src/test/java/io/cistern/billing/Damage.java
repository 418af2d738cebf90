package io.cistern.billing;

import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;

/** Does to a house's readings what its quirks say. The true water stays as it is. */
final class Damage {
  private final House house;
  private final List<House.Sent> sent;
  private final SplittableRandom random;
  private final boolean byHand;

  Damage(House house) {
    this.house = house;
    this.sent = house.sent;
    this.random = house.random;
    this.byHand = house.kind == House.Kind.READ_BY_HAND;
  }

  /** Values are spoilt first, and then their delivery. */
  void apply() {
    for (House.Quirk quirk : house.quirks) {
      switch (quirk) {
        case STALL -> stall(stretch(4, 25));
        case CATCH_UP -> catchUp(stretch(1, 20));
        case RESET -> reset();
        case DAY_COUNTER -> countByDay();
        default -> {}
      }
    }
    for (House.Quirk quirk : house.quirks) {
      switch (quirk) {
        case MISREAD -> misread(any());
        case ZEROS -> (byHand ? List.of(any()) : stretch(1, 12)).forEach(one -> one.liters = 0);
        case OFFSET -> offset(stretch(1, 3));
        case NOT_A_NUMBER -> any().liters = Double.NaN;
        case FIRST_READ_ZERO -> {
          if (!house.spared.contains(quirk)) {
            sent.get(0).liters = 0;
          }
        }
        case NEGATIVE_PAIR -> negativePair();
        case SOURCE_ESTIMATES -> estimate(byHand ? List.of(any()) : stretch(1, 10));
        case SHRINKS_TO_CUBIC_METERS -> shrink();
        case SENT_TWICE -> repeat(stretch(2, 60), 180);
        case TWO_ZONES -> repeat(stretch(10, 90), 3600L * random.nextInt(1, 10));
        case DAY_TOTALS -> addDayTotals(stretch(2, 60));
        default -> {}
      }
    }
    for (House.Quirk quirk : house.quirks) {
      switch (quirk) {
        case JITTER ->
            sent.stream()
                .filter(one -> one.seconds == 0)
                .forEach(one -> one.seconds = random.nextInt(-25, 26));
        case LATE -> delay(byHand ? List.of(any()) : stretch(1, 40));
        case OUTAGE -> sent.removeAll(new HashSet<>(byHand ? List.of(any()) : stretch(1, 50)));
        case LOSSY -> sent.removeIf(one -> random.nextInt(20) == 0);
        case DIES -> sent.subList(sent.indexOf(any()), sent.size()).clear();
        default -> {}
      }
    }
  }

  /** Returns an hour, half the time within a day of a month's end, where faults do most harm. */
  private int someHour() {
    return random.nextBoolean()
        ? random.nextInt(24 * 10, House.END)
        : House.hourOf(House.START.plusMonths(random.nextInt(1, House.MONTHS)))
            + random.nextInt(-24, 24);
  }

  private House.Sent any() {
    int hour = someHour();
    return sent.stream()
        .filter(one -> one.hour >= hour)
        .findFirst()
        .orElse(sent.get(sent.size() - 1));
  }

  private List<House.Sent> stretch(int fewestDays, int mostDays) {
    int length = random.nextInt(24 * fewestDays, 24 * mostDays);
    int from = Math.max(24 * 10, someHour() - (random.nextBoolean() ? length : 0));
    List<House.Sent> found =
        sent.stream().filter(one -> one.hour >= from && one.hour < from + length).toList();
    return found.stream().filter(one -> one.sensor == found.get(0).sensor).toList();
  }

  private void delay(List<House.Sent> some) {
    int arrival =
        some.stream().mapToInt(one -> one.arrival).max().orElse(0) + 24 * random.nextInt(5, 60);
    some.forEach(one -> one.arrival = arrival);
  }

  /** The radio repeats "no change", and then reports all the water at once. */
  private void stall(List<House.Sent> some) {
    if (some.size() < 2 || house.spared.contains(House.Quirk.STALL)) {
      return;
    }
    House.Sent last = some.get(some.size() - 1);
    double shown = some.get(0).liters;
    house.stalledFrom = some.get(0).hour;
    house.stalledTo = last.hour;
    for (House.Sent one : some.subList(0, some.size() - 1)) {
      last.liters += house.kind.isDial() ? 0 : one.liters;
      one.liters = house.kind.isDial() ? shown : 0;
    }
  }

  private void catchUp(List<House.Sent> some) {
    if (some.size() >= 2) {
      some.get(some.size() - 1).liters = some.stream().mapToDouble(one -> one.liters).sum();
      sent.removeAll(new HashSet<>(some.subList(0, some.size() - 1)));
    }
  }

  /** A new meter that nobody has told the office of. */
  private void reset() {
    House.Sent first = any();
    int fitted = first.hour - (byHand ? random.nextInt(24 * 20) : 0);
    house.resetAt = first.hour;
    if (house.spared.contains(House.Quirk.RESET)) {
      return;
    }
    sent.stream()
        .filter(one -> one.hour >= first.hour && one.sensor == first.sensor)
        .forEach(one -> one.liters = (double) house.water.between(fitted, one.hour));
  }

  private void countByDay() {
    sent.forEach(
        one -> one.liters = (double) house.water.between(one.hour / 24 * 24, one.hour + one.hours));
  }

  /** A wrong digit in the thousands of cubic metres by hand; by radio, any wrong bit. */
  private void misread(House.Sent one) {
    double error =
        byHand
            ? 1e6 * random.nextInt(1, 4)
            : Math.pow(2, random.nextInt(house.kind.isDial() ? 8 : 20, 26));
    one.liters += random.nextBoolean() && one.liters > error ? -error : error;
  }

  private void offset(List<House.Sent> some) {
    int error = random.nextInt(5000, 90_000) * (random.nextBoolean() ? 1 : -1);
    some.forEach(one -> one.liters += error);
  }

  private void negativePair() {
    int at = Math.min(sent.indexOf(any()), sent.size() - 2);
    int error = random.nextInt(3000, 90_000) * (random.nextBoolean() ? 1 : -1);
    sent.get(at).liters += error;
    sent.get(at + 1).liters -= error;
  }

  private void estimate(List<House.Sent> some) {
    for (House.Sent one : some) {
      one.estimated = true;
      one.liters = house.kind.isDial() ? one.liters + 2000 : 25.0 * one.hours;
    }
  }

  /** The exports change their unit for good, under the same column name. */
  private void shrink() {
    int from = House.hourOf(House.START.plusMonths(House.MONTHS - 1).plusDays(random.nextInt(20)));
    sent.stream().filter(one -> one.hour >= from).forEach(one -> one.liters /= 1000);
  }

  private void repeat(List<House.Sent> some, long secondsLater) {
    for (House.Sent one : some) {
      House.Sent again = new House.Sent(one.hour, one.hours, one.liters);
      again.sensor = one.sensor;
      again.seconds = secondsLater;
      sent.add(sent.indexOf(one) + 1, again);
    }
  }

  private void addDayTotals(List<House.Sent> some) {
    for (House.Sent one : some) {
      if (one.hour % 24 == 23) {
        House.Sent total =
            new House.Sent(
                one.hour, one.hours, (double) house.water.between(one.hour - 23, one.hour + 1));
        total.sensor = one.sensor;
        total.seconds = 59 * 60;
        sent.add(sent.indexOf(one) + 1, total);
      }
    }
  }
}
