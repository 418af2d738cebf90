package io.cistern.billing.price;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.billing.Basis;
import io.cistern.billing.BillingPeriod;
import io.cistern.formula.Rational;
import io.cistern.usage.MeterSpan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** When, in a period, an account has a meter that delivers water, or is served without one. */
public final class DaysServed {
  /** How many days a period may differ from a normal one and still count as that. */
  private static final int LEEWAY = 3;

  private final BillingPeriod period;
  private final List<MeterSpan> spans;
  private final RangeSet<Instant> served;
  private final boolean throughout;

  private final boolean unmetered;

  public DaysServed(BillingPeriod period, Account account, List<MeterSpan> spans) {
    this.period = period;
    this.spans = spans;
    List<Range<Instant>> times = new ArrayList<>(1);
    for (Account.Spell spell : account.spells(period.from(), period.to())) {
      if (spell.account().isUnmetered()) {
        times.add(Range.closedOpen(period.midnight(spell.from()), period.midnight(spell.to())));
      }
    }
    this.unmetered = !times.isEmpty();
    for (MeterSpan one : spans) {
      if (one.meter().isDelivery()) {
        TimeRange span = one.span();
        times.add(Range.closedOpen(span.from(), span.to()));
      }
    }
    this.served =
        times.size() == 1 ? ImmutableRangeSet.of(times.get(0)) : TreeRangeSet.create(times);
    this.throughout = served.encloses(Range.closedOpen(period.range().from(), period.range().to()));
  }

  /** Returns the days that a bill or a hold is for. */
  public static DaysServed of(Basis basis, BillingPeriod period) {
    return new DaysServed(
        period, basis.account(), Lists.transform(basis.uses(), Basis.Use::source));
  }

  public BillingPeriod period() {
    return period;
  }

  public List<TimeRange> times() {
    return served.asRanges().stream()
        .map(time -> new TimeRange(time.lowerEndpoint(), time.upperEndpoint()))
        .toList();
  }

  public boolean isEmpty() {
    return served.isEmpty();
  }

  public boolean isThroughout() {
    return throughout;
  }

  /** Returns whether some of it is service with no meter. */
  public boolean isUnmetered() {
    return unmetered;
  }

  public boolean meets(DaysServed other) {
    return served.asRanges().stream().anyMatch(other.served::intersects);
  }

  public Rational days() {
    return days(period.from(), period.to());
  }

  /** Counts the local days served between two dates; part of a day counts by its length. */
  public Rational days(LocalDate first, LocalDate end) {
    LocalDate from = Comparators.max(first, period.from());
    LocalDate to = Comparators.max(from, Comparators.min(end, period.to()));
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
            && !unmetered
            && spans.stream().anyMatch(one -> one.span().equals(period.range()));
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
