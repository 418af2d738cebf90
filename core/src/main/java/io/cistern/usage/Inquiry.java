package io.cistern.usage;

import com.google.common.collect.Comparators;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.datastream.AnnotationRef;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One meter on its way to a {@link Measurement}: what has been read of it, and what is to be. */
final class Inquiry {
  /** The most readings kept from one side of the span, however long the history is. */
  private static final int MAX_CONTEXT = 100_000;

  final int index;
  final MeterSpan source;
  final List<Batch> companion = new ArrayList<>(0);
  List<AnnotationRef> annotations = List.of();
  BigDecimal litersPerUnit;

  private final Deque<Reads> before = new ArrayDeque<>(2);
  private final Deque<Reads> after = new ArrayDeque<>(2);
  private Reads reads = Reads.NONE;
  private Reach earlier;
  private Reach later = Reach.NONE;
  private List<TimeRange> wanted;
  private @Nullable Verdict verdict;

  Inquiry(int index, MeterSpan source) {
    this.index = index;
    this.source = source;
    this.litersPerUnit = source.meter().litersPerUnit();
    this.earlier = source.meter().isRegister() ? Reach.WEEK : Reach.NONE;
    this.wanted = List.of(new TimeRange(start(earlier), end(later)));
  }

  /** Returns the ranges to read next; none once the measurement is final. */
  List<TimeRange> wanted() {
    return wanted;
  }

  /** Returns the times of the readings that count in the span. */
  TimeRange counted() {
    List<Read> reads = verdict == null ? List.of() : verdict.measurement().boundaries();
    Instant from = source.span().from();
    return new TimeRange(
        reads.isEmpty() ? from : Comparators.min(from, reads.get(0).time()), end(Reach.NONE));
  }

  boolean isFresh() {
    return verdict == null;
  }

  int size() {
    return reads.size;
  }

  /** Takes the next readings of a wanted range. */
  void add(Reads part) {
    if (part.size == 0) {
      return;
    }
    if (isFresh()) {
      after.add(part);
    } else if (part.times[0] < source.span().fromNanos()) {
      before.add(part);
      while (sizeOf(before) - before.getFirst().size >= MAX_CONTEXT) {
        before.removeFirst();
      }
    } else if (sizeOf(after) < MAX_CONTEXT) {
      after.add(part);
    }
  }

  void fail(String problem) {
    verdict = new Verdict(Measurement.failed(source, 0, problem), Reach.NONE, Reach.NONE);
    wanted = List.of();
  }

  /** Judges what has been read, and works out what to read next. */
  void judge(Rules rules) {
    if (wanted.isEmpty()) {
      return;
    }
    if (verdict == null || !before.isEmpty() || !after.isEmpty()) {
      before.add(reads);
      before.addAll(after);
      reads = Reads.concat(before);
      before.clear();
      after.clear();
      verdict =
          source.meter().isRegister()
              ? RegisterCheck.judge(source, rules, reads, litersPerUnit)
              : IntervalCheck.judge(source, rules, reads, litersPerUnit);
    }
    Reach back = earlier.toward(verdict.earlier());
    Reach forward = later.toward(verdict.later());
    wanted = new ArrayList<>(0);
    if (back != earlier) {
      wanted.add(new TimeRange(start(back), start(earlier)));
    }
    if (forward != later) {
      wanted.add(new TimeRange(end(later), end(forward)));
    }
    earlier = back;
    later = forward;
  }

  /** Hands the measurement over, and lets go of the readings. */
  Measurement finish() {
    Measurement measurement = Objects.requireNonNull(verdict).measurement();
    measurement.attach(List.copyOf(companion), annotations);
    companion.clear();
    reads = Reads.NONE;
    verdict = null;
    return measurement;
  }

  private Instant start(Reach reach) {
    return Comparators.max(Nanos.MIN, source.span().from().minus(reach.length()));
  }

  /** A read at the very end of the span counts, unless it starts the next interval. */
  private Instant end(Reach reach) {
    boolean included = source.meter().isRegister() || source.meter().isEndStamped();
    return Comparators.min(
        Nanos.MAX, source.span().to().plus(reach.length()).plusNanos(included ? 1 : 0));
  }

  private static int sizeOf(Collection<Reads> parts) {
    return parts.stream().mapToInt(part -> part.size).sum();
  }
}
