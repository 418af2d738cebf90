package io.cistern.aggregate;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Time cut into the hours, days or months of a zone. A day runs from local midnight to local
 * midnight however long that is, and the hour that repeats in autumn is two windows. Thread-safe.
 */
public record Windows(Unit unit, ZoneId zone) {
  /** The length of a window. A week begins on Monday. */
  public enum Unit {
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    YEAR;

    /** Returns the unit with this name, in any case, if there is one. */
    public static Optional<Unit> find(String name) {
      return Enums.getIfPresent(Unit.class, Ascii.toUpperCase(name)).toJavaUtil();
    }

    /** Returns the unit with this name, in any case. */
    public static Unit parse(String name) {
      return find(name)
          .orElseThrow(
              () ->
                  new CisternException(
                      "Cannot make windows of '"
                          + name
                          + "': use one of "
                          + Ascii.toLowerCase(Arrays.toString(values()))));
    }
  }

  /** Returns the window that holds the instant. */
  public TimeRange containing(Instant time) {
    return switch (unit) {
      case MINUTE -> onTheClock(time, ChronoUnit.MINUTES);
      case HOUR -> onTheClock(time, ChronoUnit.HOURS);
      case DAY -> inTheCalendar(time, date -> date, ChronoUnit.DAYS);
      case WEEK -> inTheCalendar(time, date -> date.with(DayOfWeek.MONDAY), ChronoUnit.WEEKS);
      case MONTH -> inTheCalendar(time, date -> date.withDayOfMonth(1), ChronoUnit.MONTHS);
      case YEAR -> inTheCalendar(time, date -> date.withDayOfYear(1), ChronoUnit.YEARS);
    };
  }

  /**
   * Aggregates the first column of the batches as they stream, in their own order, which may be
   * either. A window without a value is left out.
   */
  public Cursor<Window> aggregate(Cursor<Batch> batches, Collection<Aggregate> aggregates) {
    return Cursor.of(new WindowIterator(this, batches, List.copyOf(aggregates)), batches::close);
  }

  /** Returns the first row from {@code from} on whose time is outside the window, or {@code to}. */
  public static int endOfRun(long[] times, int from, int to, TimeRange window) {
    long start = window.fromNanos();
    long end = window.toNanos();
    int row = from;
    while (row < to && times[row] >= start && times[row] < end) {
      row++;
    }
    return row;
  }

  private TimeRange onTheClock(Instant time, ChronoUnit length) {
    ZoneRules rules = zone.getRules();
    Instant start = time.atOffset(rules.getOffset(time)).truncatedTo(length).toInstant();
    Instant end = start.plus(1, length);
    // A change of the clocks ends a window, also where it is not by a whole hour.
    ZoneOffsetTransition change = rules.nextTransition(start);
    if (change == null || !change.getInstant().isBefore(end)) {
      return new TimeRange(start, end);
    }
    return change.getInstant().isAfter(time)
        ? new TimeRange(start, change.getInstant())
        : new TimeRange(change.getInstant(), end);
  }

  private TimeRange inTheCalendar(
      Instant time, UnaryOperator<LocalDate> firstDay, ChronoUnit length) {
    LocalDate first = firstDay.apply(LocalDate.ofInstant(time, zone));
    // Clocks that go back across midnight show the old date again inside the new day.
    while (!midnight(first.plus(1, length)).isAfter(time)) {
      first = first.plus(1, length);
    }
    return new TimeRange(midnight(first), midnight(first.plus(1, length)));
  }

  private Instant midnight(LocalDate date) {
    return date.atStartOfDay(zone).toInstant();
  }
}
