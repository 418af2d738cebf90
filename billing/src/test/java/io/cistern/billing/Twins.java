package io.cistern.billing;

import io.cistern.billing.House.Quirk;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Proves that a house's fault cannot be seen, by making a twin without it that has drawn other
 * water and has delivered the very same readings. No rule can bill both of them right.
 *
 * @param now the hour up to which readings have arrived
 */
record Twins(House house, int now) {
  Stream<House> all() {
    return Stream.of(
            onHoliday(),
            withOneVisit(),
            withOneMeter(Set.of(Quirk.RESET)),
            withOneMeter(Set.of(Quirk.FIRST_READ_ZERO)),
            withOneMeter(Set.of(Quirk.RESET, Quirk.FIRST_READ_ZERO)))
        .flatMap(Optional::stream)
        .filter(twin -> readings(twin, 1).equals(readings(house, 1)));
  }

  /** Returns whether no fault has touched a twin's readings yet. Stamps may be seconds off. */
  boolean isFaultFree(House twin) {
    return readings(twin, 60).equals(readings(twin.undamaged(), 60));
  }

  /** Its radio works, and nobody was at home while the house's was stalled. */
  private Optional<House> onHoliday() {
    if (house.stalledFrom == house.stalledTo) {
      return Optional.empty();
    }
    TrueWater water = house.water.with(house.stalledFrom, house.stalledTo, 0);
    return Optional.of(house.twin(Set.of(Quirk.STALL), water, house.firstShown));
  }

  /** The same, but for a visit that drew the catch-up, if the house ever drew that much as fast. */
  private Optional<House> withOneVisit() {
    boolean dial = house.kind.isDial();
    return arrived(house)
        .filter(one -> house.stalledFrom < house.stalledTo && one.hour == house.stalledTo)
        .findFirst()
        .flatMap(
            last -> {
              int end = last.hour + last.hours;
              int start = dial ? end - house.kind.pace : last.hour;
              long liters = house.water.between(house.stalledFrom, end);
              TrueWater water =
                  house.water.with(house.stalledFrom, end, 0).with(start, end, liters);
              return liters > house.water.mostIn(end - start)
                  ? Optional.empty()
                  : Optional.of(house.twin(Set.of(Quirk.STALL), water, house.firstShown));
            });
  }

  /** Its dial did go from each read to the next, with no more than a leak on top of its use. */
  private Optional<House> withOneMeter(Set<Quirk> faults) {
    if (!house.quirks.containsAll(faults)) {
      return Optional.empty();
    }
    boolean fromZero = faults.contains(Quirk.FIRST_READ_ZERO);
    List<House.Sent> reads = arrived(house).filter(one -> !Double.isNaN(one.liters)).toList();
    TrueWater water = house.water;
    for (int i = 1; i < reads.size(); i++) {
      House.Sent before = reads.get(i - 1);
      House.Sent after = reads.get(i);
      boolean reset = before.hour < house.resetAt && house.resetAt <= after.hour;
      if ((fromZero && i == 1) || (reset && faults.contains(Quirk.RESET))) {
        long rise = Math.floorMod((long) (after.liters - before.liters), house.dial);
        long leak = (long) TrueWater.WORST_LEAK * (after.hour - before.hour);
        if (rise > house.water.between(before.hour, after.hour) + leak) {
          return Optional.empty();
        }
        water = water.with(before.hour, after.hour, rise);
      }
    }
    return Optional.of(house.twin(faults, water, fromZero ? 0 : house.firstShown));
  }

  private Stream<House.Sent> arrived(House at) {
    return at.sent.stream().filter(one -> one.arrival <= now);
  }

  private List<List<Object>> readings(House at, double roundedToSeconds) {
    return arrived(at)
        .map(
            one ->
                List.<Object>of(
                    one.sensor,
                    one.hour,
                    one.hours,
                    Math.round(one.seconds / roundedToSeconds),
                    one.liters,
                    one.estimated))
        .toList();
  }
}
