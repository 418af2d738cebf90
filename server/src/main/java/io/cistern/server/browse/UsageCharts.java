package io.cistern.server.browse;

import com.google.common.collect.Sets;
import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.aggregate.Windows;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Names;
import io.cistern.container.Sensors;
import io.cistern.container.Store;
import io.cistern.datastream.DatastreamRead;
import io.cistern.datastream.Datastreams;
import io.cistern.usage.Hold;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Rules;
import io.cistern.usage.Timeline;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Measures a sensor's water for a {@link UsageChart}. Thread-safe. */
public final class UsageCharts {
  private static final int MAX_HOURLY_DAYS = 8;
  private static final int MAX_DAILY_DAYS = 800;
  private static final int MAX_DAYS = 50 * 366;
  private static final DateTimeFormatter MONTH =
      DateTimeFormatter.ofPattern("MMMM yyyy", Locale.ENGLISH);

  /** How many sensors are asked whether the store's readings reach the end of a month. */
  private static final int WITNESSES = 100;

  /** The holds of a meter whose readings could not even be looked at. */
  private static final Set<Hold.Code> ERRORS =
      Sets.immutableEnumSet(Hold.Code.UNREADABLE, Hold.Code.UNKNOWN_SENSOR);

  private final Store store;
  private final Datastreams streams;
  private final ZoneId zone;
  private final Instant today;

  /** Takes the months of a zone. One that has not ended is judged as far as it goes. */
  public UsageCharts(Store store, Datastreams streams, ZoneId zone, Instant today) {
    this.store = store;
    this.streams = streams;
    this.zone = zone;
    this.today = today;
  }

  /** Measures the whole hours, days or months that a range touches: all, or one account's water. */
  public UsageChart draw(String sensorId, Optional<Account> account, TimeRange range) {
    long days = Duration.between(range.from(), range.to()).toDays();
    if (days > MAX_DAYS || range.isEmpty()) {
      throw new CisternException("Cannot chart usage over no time, or over 50 years");
    }
    Windows.Unit unit =
        days < MAX_HOURLY_DAYS
            ? Windows.Unit.HOUR
            : days < MAX_DAILY_DAYS ? Windows.Unit.DAY : Windows.Unit.MONTH;
    Instant asOf = store.now();
    List<TimeRange> months = cover(Windows.Unit.MONTH, range);
    TimeRange all = new TimeRange(months.get(0).from(), months.get(months.size() - 1).to());
    Timeline timeline = new Timeline(store, asOf, all, zone);
    List<MeterSpan> links =
        account
            .map(one -> spansOf(one, sensorId, timeline))
            .orElseGet(() -> timeline.ofSensors(List.of(sensorId)).get(sensorId));
    try (MeterReader reader = new MeterReader(store, asOf, Rules.of(store.settings()))) {
      Drawing drawing = new Drawing(reader, range, unit);
      // A month at a time, as bills are: zooming in must not change what validation finds.
      for (TimeRange month : months) {
        links.stream()
            .map(link -> inPeriod(link, month))
            .filter(span -> !span.span().isEmpty())
            .forEach(drawing::add);
      }
      return drawing.finish();
    }
  }

  /** A deduct dial beside a main one counts water that the main one has counted already. */
  private static List<MeterSpan> spansOf(Account account, String sensorId, Timeline timeline) {
    List<Meter> meters = timeline.metersOf(List.of(account)).get(account.id());
    List<MeterSpan> all =
        Stream.concat(timeline.spansOf(meters).stream(), timeline.supplySpansOf(meters).stream())
            .filter(span -> span.sensorKey().equals(Sensors.key(sensorId)))
            .toList();
    List<MeterSpan> delivered = all.stream().filter(span -> span.meter().isDelivery()).toList();
    return delivered.isEmpty() ? all : delivered;
  }

  private static MeterSpan inPeriod(MeterSpan span, TimeRange period) {
    return new MeterSpan(span.meter(), span.link(), period, span.zone(), span.start(), span.end());
  }

  private List<TimeRange> cover(Windows.Unit unit, TimeRange range) {
    Windows windows = new Windows(unit, zone);
    return Stream.iterate(
            windows.containing(range.from()),
            window -> window.from().isBefore(range.to()),
            window -> windows.containing(window.to()))
        .toList();
  }

  private Optional<Instant> firstTime(MeterSpan span, TimeRange range, Order order) {
    DatastreamRead read =
        DatastreamRead.of(span.meter().datastreamOrColumn(store.sensors()), range);
    return streams
        .read(read.withRaw(true).withOrder(order).withLimit(1))
        .first()
        .map(points -> points.time(0));
  }

  private boolean anySensorHasReadings(TimeRange range) {
    return store
        .containers()
        .list(store.sensors().prefix())
        .filter(sensor -> sensor.kind() == ContainerInfo.Kind.TIME_SERIES)
        .limit(WITNESSES)
        .filter(
            sensor ->
                store.timeSeries(sensor.name()).scan(range, Order.ASCENDING).first().isPresent())
        .first()
        .isPresent();
  }

  /** One chart in the making. */
  private final class Drawing {
    private final Bills ledger = new Bills(store);
    private final MeterReader reader;
    private final TimeRange range;
    private final Windows.Unit unit;
    private final SortedMap<Instant, UsageChart.Bar> bars = new TreeMap<>();
    private final List<Chart.Mark> flags = new ArrayList<>();
    private final Set<String> problems = new LinkedHashSet<>();
    private final Set<String> errors = new LinkedHashSet<>();

    Drawing(MeterReader reader, TimeRange range, Windows.Unit unit) {
      this.reader = reader;
      this.range = range;
      this.unit = unit;
    }

    void add(MeterSpan span) {
      Measurement whole = measure(span);
      Optional<Hold> error = whole.hold().filter(hold -> ERRORS.contains(hold.code()));
      if (error.isPresent()) {
        errors.add(error.get().advice());
        return;
      }
      boolean ended = hasEnded(span);
      Optional<Measurement> judged = ended ? Optional.of(whole) : soFar(span).map(this::measure);
      addBars(whole, judged);
      judged.ifPresent(measurement -> addFindings(measurement, ended));
    }

    /**
     * The clock alone does not end a month: in a store that was filled up to 2 July, the rest of
     * July is not missing. It must also have been billed, or some meter read on its last day or
     * later.
     */
    private boolean hasEnded(MeterSpan span) {
      Instant end = span.span().to();
      if (end.isAfter(today)) {
        return false;
      }
      TimeRange onward = TimeRange.since(end.minus(Duration.ofDays(1)));
      return !ledger.periodsEndingFrom(LocalDate.ofInstant(end, zone)).isEmpty()
          || firstTime(span, onward, Order.ASCENDING).isPresent()
          || anySensorHasReadings(onward);
    }

    private Measurement measure(MeterSpan span) {
      List<Measurement> one = new ArrayList<>(1);
      reader.read(List.of(span), (measurement, index) -> one.add(measurement));
      return one.get(0);
    }

    /**
     * Cuts a span that has not ended at its last reading, left out or not, since the days to come
     * are not missing. Less than a day of readings is too little to judge.
     */
    private Optional<MeterSpan> soFar(MeterSpan span) {
      return firstTime(span, span.span(), Order.DESCENDING)
          .filter(last -> Duration.between(span.span().from(), last).toDays() > 0)
          .map(last -> inPeriod(span, new TimeRange(span.period().from(), last)));
    }

    /** A bar of 0 says that no water flowed, which only a span that can be billed knows. */
    private void addBars(Measurement whole, Optional<Measurement> judged) {
      boolean held = judged.flatMap(Measurement::hold).isPresent();
      for (TimeRange window : cover(unit, whole.source().period().intersect(range))) {
        BigDecimal liters = whole.liters(window);
        BigDecimal estimated = judged.map(one -> one.estimated(window)).orElse(BigDecimal.ZERO);
        boolean known =
            !held
                && judged
                    .filter(one -> !one.source().span().intersect(window).isEmpty())
                    .isPresent();
        if (known || liters.signum() != 0 || estimated.signum() != 0) {
          bars.merge(
              window.from(),
              new UsageChart.Bar(window.from(), window.to(), liters, estimated, held),
              UsageChart.Bar::plus);
        }
      }
    }

    private void addFindings(Measurement measurement, boolean ended) {
      MeterSpan span = measurement.source();
      // The time between two tenants has no bill to hold.
      if (!span.meter().span(zone).intersect(span.span()).isEmpty()) {
        String bill =
            "%s bill for %s would be held. "
                .formatted(
                    ended ? "A" : "On the readings so far, a",
                    MONTH.format(span.period().from().atZone(zone)));
        measurement.hold().ifPresent(hold -> problems.add(bill + hold.advice()));
      }
      measurement.flags().stream()
          .filter(flag -> flag.from().isBefore(range.to()) && !flag.to().isBefore(range.from()))
          .forEach(flag -> flags.add(new Chart.Mark(flag.from(), flag.to(), flag.describe(zone))));
    }

    UsageChart finish() {
      return new UsageChart(
          range.from(),
          range.to(),
          Names.fold(unit.name()),
          List.copyOf(bars.values()),
          flags,
          List.copyOf(problems),
          List.copyOf(errors));
    }
  }
}
