package io.cistern.usage;

import io.cistern.TimeRange;
import io.cistern.account.Meter;
import io.cistern.account.Sensors;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A meter during the part of a period for which it serves one account.
 *
 * @param link when the meter serves the account, inside the period or not
 * @param span the part of the link in the period
 * @param exchangedAtStart whether another link of the same sensor and account ends where this one
 *     starts, which is how an exchange under one sensor id is declared
 * @param exchangedAtEnd whether such a link starts where this one ends
 */
public record MeterSpan(
    Meter meter,
    TimeRange link,
    TimeRange span,
    ZoneId zone,
    boolean exchangedAtStart,
    boolean exchangedAtEnd) {
  /** Returns a meter for the whole of a period, whatever its link. */
  public static MeterSpan whole(Meter meter, TimeRange period, ZoneId zone) {
    return new MeterSpan(meter, TimeRange.ALL, period, zone, false, false);
  }

  /** Returns those of one account's meters that serve it in the period, by sensor and by time. */
  public static List<MeterSpan> of(List<Meter> meters, TimeRange period, ZoneId zone) {
    if (meters.size() == 1 && !meters.get(0).isLink()) {
      return List.of(whole(meters.get(0), period, zone));
    }
    Set<Map.Entry<String, Instant>> starts = new HashSet<>();
    Set<Map.Entry<String, Instant>> ends = new HashSet<>();
    List<TimeRange> links = meters.stream().map(meter -> meter.span(zone)).toList();
    for (int i = 0; i < links.size(); i++) {
      if (!links.get(i).isEmpty()) {
        starts.add(Map.entry(Sensors.key(meters.get(i).sensorId()), links.get(i).from()));
        ends.add(Map.entry(Sensors.key(meters.get(i).sensorId()), links.get(i).to()));
      }
    }
    List<MeterSpan> spans = new ArrayList<>();
    for (int i = 0; i < links.size(); i++) {
      TimeRange link = links.get(i);
      String sensor = Sensors.key(meters.get(i).sensorId());
      if (!link.intersect(period).isEmpty()) {
        spans.add(
            new MeterSpan(
                meters.get(i),
                link,
                link.intersect(period),
                zone,
                ends.contains(Map.entry(sensor, link.from())),
                starts.contains(Map.entry(sensor, link.to()))));
      }
    }
    spans.sort(Comparator.comparing(MeterSpan::sensorKey).thenComparing(one -> one.span.from()));
    return spans;
  }

  public String sensorKey() {
    return Sensors.key(meter.sensorId());
  }

  /** Returns whether both serve through the same sensor at some instant. */
  public boolean meets(MeterSpan other) {
    return sensorKey().equals(other.sensorKey()) && !span.intersect(other.span).isEmpty();
  }

  /** Returns whether a link leaves less than this much of the period to the meter. */
  boolean isCutBelow(Duration length) {
    return (link.from().equals(span.from()) || link.to().equals(span.to()))
        && Duration.between(span.from(), span.to()).compareTo(length) < 0;
  }
}
