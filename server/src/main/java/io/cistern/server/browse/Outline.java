package io.cistern.server.browse;

import com.google.common.math.LongMath;
import io.cistern.TimeRange;
import io.cistern.column.Nanos;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reduces any number of readings to what a chart of a given width can show, in constant memory.
 * Each step keeps its first, lowest, highest and last reading, so no spike is averaged away.
 */
final class Outline {
  private static final int RECENT_SPACINGS = 32;
  private static final int FEWEST_SPACINGS = 3;

  /** A spacing is a gap if a whole reading fits into it, allowing for clocks that jitter. */
  private static final double GAP_FACTOR = 1.8;

  private record Point(long time, double value) {}

  private final long from;
  private final long step;
  private final List<Long> times = new ArrayList<>();
  private final List<@Nullable Double> values = new ArrayList<>();
  private final List<TimeRange> gaps = new ArrayList<>();
  private final long[] spacings = new long[RECENT_SPACINGS];
  private long count;
  private long firstEver;
  private long stepEnd = Long.MIN_VALUE;
  private long last;
  private double lastValue;
  private Point first = new Point(0, 0);
  private Point lowest = first;
  private Point highest = first;

  Outline(TimeRange range, int width) {
    from = range.fromNanos();
    step = Math.max(Nanos.PER_MILLI, range.toNanos() / width - from / width + 1);
  }

  /** Adds a reading that is later than all before it. One that is not finite counts as missing. */
  void add(long time, double value) {
    if (!Double.isFinite(value)) {
      return;
    }
    if (time >= stepEnd) {
      if (count == 0) {
        firstEver = time;
      } else {
        endStep(time);
      }
      stepEnd = LongMath.saturatedAdd(time - Long.remainderUnsigned(time - from, step), step);
      first = new Point(time, value);
      lowest = first;
      highest = first;
    } else if (value < lowest.value()) {
      lowest = new Point(time, value);
    } else if (value > highest.value()) {
      highest = new Point(time, value);
    }
    if (count > 0) {
      spacings[(int) ((count - 1) % RECENT_SPACINGS)] = LongMath.saturatedSubtract(time, last);
    }
    last = time;
    lastValue = value;
    count++;
  }

  /** Ends the outline. Silence from the last reading up to {@code end} may be a gap too. */
  Chart.Line finish(Instant end) {
    if (count > 0) {
      endStep(Math.max(last, Nanos.of(end)));
      if (isGap(from, firstEver)) {
        gaps.add(0, new TimeRange(Nanos.toInstant(from), Nanos.toInstant(firstEver)));
      }
    } else if (Nanos.of(end) > from) {
      gaps.add(new TimeRange(Nanos.toInstant(from), end));
    }
    return new Chart.Line(times, values, count);
  }

  List<TimeRange> gaps() {
    return gaps;
  }

  private void endStep(long next) {
    Stream.of(first, lowest, highest, new Point(last, lastValue))
        .distinct()
        .sorted(Comparator.comparingLong(Point::time))
        .forEach(point -> emit(point.time(), point.value()));
    if (isGap(last, next)) {
      long due = last + usualSpacing();
      emit(due, null);
      gaps.add(new TimeRange(Nanos.toInstant(due), Nanos.toInstant(next)));
    }
  }

  private void emit(long time, @Nullable Double value) {
    times.add(Math.floorDiv(time, Nanos.PER_MILLI));
    values.add(value);
  }

  private boolean isGap(long start, long end) {
    long length = LongMath.saturatedSubtract(end, start);
    return count > FEWEST_SPACINGS && length > step && length > GAP_FACTOR * usualSpacing();
  }

  /** The upper quartile, so that a sensor that reports in bursts is not all gaps. */
  private long usualSpacing() {
    long[] recent = Arrays.copyOf(spacings, (int) Math.min(count - 1, RECENT_SPACINGS));
    Arrays.sort(recent);
    return recent[(recent.length - 1) * 3 / 4];
  }
}
