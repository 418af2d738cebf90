package io.cistern.analysis;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.cistern.TimeRange;
import io.cistern.account.Meter;
import io.cistern.account.Meters;
import io.cistern.account.Sensors;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Store;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterSpan;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/**
 * What an analysis looks at.
 *
 * @param zone the zone of windows, and of the dates in meters' links
 * @param asOf the last arrival to see, so that every task of a job sees the same readings
 */
public record Survey(TimeRange period, ZoneId zone, Instant asOf) {
  /** The column that holds the pressure, unless another is named. */
  public static final String PRESSURE = "psi";

  /** Returns the sensors of those containers that are time series. */
  public static List<String> sensorsOf(List<ContainerInfo> readingContainers) {
    return readingContainers.stream()
        .filter(info -> info.kind() == ContainerInfo.Kind.TIME_SERIES)
        .map(info -> Sensors.idOf(info.name()))
        .toList();
  }

  /** Returns each sensor's whole period once, cut where its links change. */
  public ListMultimap<String, MeterSpan> spansOf(Store store, List<String> sensors) {
    ListMultimap<String, Meter> rows = new Meters(store).asOf(asOf).ofSensors(sensors);
    ListMultimap<String, MeterSpan> spans = LinkedListMultimap.create();
    for (String sensor : new LinkedHashSet<>(sensors)) {
      List<Meter> meters = rows.get(Sensors.key(sensor));
      spans.putAll(sensor, cover(meters.isEmpty() ? List.of(Meter.standard(sensor)) : meters));
    }
    return spans;
  }

  /** Returns why a meter would hold a bill. That it is silent outside its links is no fault. */
  Optional<String> problemOf(Measurement measurement) {
    MeterSpan source = measurement.source();
    boolean linked = source.link().equals(source.meter().span(zone));
    return measurement.problem().filter(problem -> linked || measurement.readings() > 0);
  }

  static MeterSpan narrowed(MeterSpan whole, TimeRange part) {
    return new MeterSpan(
        whole.meter(),
        whole.link(),
        part,
        whole.zone(),
        whole.exchangedAtStart(),
        whole.exchangedAtEnd());
  }

  /** Water flows between tenants too, so the time outside every link takes a neighbour's meter. */
  private List<MeterSpan> cover(List<Meter> meters) {
    List<MeterSpan> spans = new ArrayList<>();
    Instant covered = period.from();
    Meter latest = nearestTo(covered, meters);
    for (MeterSpan linked : linked(meters)) {
      if (linked.span().from().isAfter(covered)) {
        spans.add(MeterSpan.whole(latest, new TimeRange(covered, linked.span().from()), zone));
      }
      if (linked.span().to().isAfter(covered)) {
        spans.add(narrowed(linked, linked.span().intersect(TimeRange.since(covered))));
        covered = linked.span().to();
        latest = linked.meter();
      }
    }
    if (covered.isBefore(period.to())) {
      spans.add(MeterSpan.whole(latest, new TimeRange(covered, period.to()), zone));
    }
    return spans;
  }

  /** Two links make an exchange only within one account; across accounts they are a move. */
  private List<MeterSpan> linked(List<Meter> meters) {
    return Multimaps.index(meters, Meter::accountId).asMap().values().stream()
        .flatMap(own -> MeterSpan.of(List.copyOf(own), period, zone).stream())
        .sorted(Comparator.comparing(span -> span.span().from()))
        .toList();
  }

  private Meter nearestTo(Instant time, List<Meter> meters) {
    Comparator<Meter> byStart = Comparator.comparing(meter -> meter.span(zone).from());
    return meters.stream()
        .filter(meter -> !meter.span(zone).from().isAfter(time))
        .max(byStart)
        .orElseGet(() -> Collections.min(meters, byStart));
  }
}
