package io.cistern.billing.price;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.cistern.billing.BillingPeriod;
import io.cistern.formula.Rational;
import io.cistern.usage.MeterSpan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;

/** When, in a period, an account has at least one meter. */
public final class DaysServed {
  /** How many days a period may differ from a normal one and still count as that. */
  private static final int LEEWAY = 3;

  private final BillingPeriod period;
  private final List<MeterSpan> spans;
  private final RangeSet<Instant> served = TreeRangeSet.create();
  private final boolean throughout;

  public DaysServed(BillingPeriod period, List<MeterSpan> spans) {
    this.period = period;
    this.spans = spans;
    this.throughout = spans.stream().anyMatch(one -> one.span().equals(period.range()));
    if (!throughout) {
      spans.forEach(one -> served.add(Range.closedOpen(one.span().from(), one.span().to())));
    }
  }

  public Rational days() {
    return days(period.from(), period.to());
  }

  /** Counts the local days served between two dates; part of a day counts by its length. */
  Rational days(LocalDate from, LocalDate to) {
    if (throughout) {
      return Rational.of(to.toEpochDay() - from.toEpochDay());
    }
    Rational days = Rational.ZERO;
    Range<Instant> window = Range.closedOpen(period.midnight(from), period.midnight(to));
    for (Range<Instant> part : served.subRangeSet(window).asRanges()) {
      days = days.add(position(part.upperEndpoint())).subtract(position(part.lowerEndpoint()));
    }
    return days;
  }

  /**
   * Returns how many days of service pay a tariff's fixed charges in full: those of the period if
   * it is about a normal one, so that its tenants share one charge. A period that a move cuts short
   * is not, since the other tenant pays for the days left.
   */
  long fullDays(int normal) {
    long days = period.to().toEpochDay() - period.from().toEpochDay();
    boolean cutShort =
        days < normal
            && period.from().getDayOfMonth() != period.to().getDayOfMonth()
            && (spans.stream().allMatch(MeterSpan::startsLink)
                || spans.stream().allMatch(MeterSpan::endsLink))
            && throughout;
    return Math.abs(days - normal) <= LEEWAY && !cutShort ? days : normal;
  }

  private Rational position(Instant time) {
    LocalDate day = LocalDate.ofInstant(time, period.zone());
    Instant start = period.midnight(day);
    long length = Duration.between(start, period.midnight(day.plusDays(1))).toNanos();
    return Rational.of(day.toEpochDay())
        .add(Rational.of(Duration.between(start, time).toNanos(), length));
  }
}
