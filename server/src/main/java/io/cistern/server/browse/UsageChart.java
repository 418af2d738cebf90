package io.cistern.server.browse;

import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.aggregate.Windows;
import io.cistern.container.Names;
import io.cistern.container.Store;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterReader;
import io.cistern.usage.Rules;
import io.cistern.usage.Timeline;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A sensor's water as billing measures it: corrected and validated.
 *
 * @param per the length of each bar
 * @param flags what validation found
 * @param problems what would hold the bill of a month that lies wholly in the range
 */
public record UsageChart(
    Instant from,
    Instant to,
    String per,
    List<Bar> bars,
    List<Chart.Mark> flags,
    List<String> problems) {
  private static final int MAX_HOURLY_DAYS = 8;
  private static final int MAX_DAILY_DAYS = 800;
  private static final int MAX_DAYS = 50 * 366;

  /** The litres of one hour, day or month: those measured, and those estimated beyond them. */
  public record Bar(Instant from, Instant to, BigDecimal liters, BigDecimal estimated) {}

  /** Measures the whole hours, days or months that a range touches. */
  public static UsageChart of(Store store, String sensorId, TimeRange range, ZoneId zone) {
    long days = Duration.between(range.from(), range.to()).toDays();
    if (days > MAX_DAYS || range.isEmpty()) {
      throw new CisternException("Cannot chart usage over no time, or over 50 years");
    }
    Windows.Unit unit =
        days < MAX_HOURLY_DAYS
            ? Windows.Unit.HOUR
            : days < MAX_DAILY_DAYS ? Windows.Unit.DAY : Windows.Unit.MONTH;
    Instant now = store.now();
    List<Bar> bars = new ArrayList<>();
    List<Chart.Mark> flags = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    try (MeterReader reader = new MeterReader(store, now, Rules.of(store.settings()))) {
      // A month at a time, as bills are: zooming in must not change what validation finds.
      for (TimeRange month : cover(new Windows(Windows.Unit.MONTH, zone), range)) {
        List<Measurement> measured = new ArrayList<>();
        reader.read(
            new Timeline(store, now, month, zone).ofSensors(List.of(sensorId)).get(sensorId),
            (measurement, index) -> measured.add(measurement));
        for (TimeRange window : cover(new Windows(unit, zone), month.intersect(range))) {
          bars.add(
              new Bar(
                  window.from(),
                  window.to(),
                  sum(measured, one -> one.liters(window)),
                  sum(measured, one -> one.estimated(window))));
        }
        for (Measurement measurement : measured) {
          if (month.intersect(range).equals(month) && measurement.readings() > 0) {
            YearMonth name = YearMonth.from(month.from().atZone(zone));
            measurement.hold().ifPresent(hold -> problems.add(name + ": " + hold.advice()));
          }
          measurement.flags().stream()
              .filter(flag -> flag.from().isBefore(range.to()) && !flag.to().isBefore(range.from()))
              .forEach(
                  flag -> flags.add(new Chart.Mark(flag.from(), flag.to(), flag.describe(zone))));
        }
      }
    }
    return new UsageChart(range.from(), range.to(), Names.fold(unit.name()), bars, flags, problems);
  }

  private static BigDecimal sum(
      List<Measurement> measured, Function<Measurement, BigDecimal> liters) {
    return measured.stream().map(liters).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static List<TimeRange> cover(Windows windows, TimeRange range) {
    return Stream.iterate(
            windows.containing(range.from()),
            window -> window.from().isBefore(range.to()),
            window -> windows.containing(window.to()))
        .toList();
  }
}
