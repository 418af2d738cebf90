package io.cistern.billing.calculation;

import com.google.common.collect.Iterables;
import io.cistern.CisternException;
import io.cistern.account.Meter;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.price.DaysServed;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * An account with the meters that serve it in a period.
 *
 * @param meters all that it has, whenever they serve
 * @param doubled the spans that overlap an earlier link of the same sensor to this account
 * @param holds what is wrong with its links
 */
record LinkedAccount(
    BillTerms terms,
    List<Meter> meters,
    List<MeterSpan> spans,
    List<MeterSpan> doubled,
    List<Hold> holds) {
  static LinkedAccount of(BillTerms terms, List<Meter> meters, Timeline timeline) {
    List<Hold> holds = new ArrayList<>(0);
    List<MeterSpan> spans = List.of();
    try {
      spans = timeline.spansOf(meters);
    } catch (CisternException e) {
      holds.add(
          Hold.of(
              Hold.Code.LINK,
              "%s. Correct the account's dated links with meters import",
              String.valueOf(e.getMessage())));
    }
    if (meters.isEmpty()
        && terms.issued().isEmpty()
        && terms.account().needsMeter()
        && !new DaysServed(terms.period(), terms.account(), spans).isThroughout()) {
      holds.add(
          Hold.of(
              Hold.Code.NO_METER,
              "The account has no meter. Give it sensor_ids, or a dated link with meters import, or unmetered=yes if it needs none"));
    }
    if (!spans.isEmpty() && !Iterables.any(spans, span -> span.meter().isDelivery())) {
      holds.add(
          Hold.of(
              Hold.Code.NO_METER,
              "The account has a deduct meter, but no main one. Correct its roles with meters import"));
    }
    return new LinkedAccount(terms, meters, spans, doubled(spans), holds);
  }

  /** Tells its meters of a billed period on one side. If that adjoins, they share its boundary. */
  LinkedAccount beside(Side side, BillingPeriod other) {
    if (!side.adjoins(terms.period(), other)) {
      return this;
    }
    Duration length = Duration.between(other.range().from(), other.range().to());
    List<MeterSpan> told =
        spans.stream()
            .map(
                span ->
                    side == Side.EARLIER
                        ? span.between(length, span.end().adjoining())
                        : span.between(span.start().adjoining(), length))
            .toList();
    return new LinkedAccount(terms, meters, told, doubled, holds);
  }

  /** The spans of one sensor stand together. */
  private static List<MeterSpan> doubled(List<MeterSpan> spans) {
    List<MeterSpan> doubled = new ArrayList<>(0);
    for (int i = 1; i < spans.size(); i++) {
      MeterSpan span = spans.get(i);
      for (int j = i - 1; j >= 0 && spans.get(j).sensorKey().equals(span.sensorKey()); j--) {
        if (spans.get(j).meets(span) && spans.get(j).readsLike(span)) {
          doubled.add(span);
        }
      }
    }
    return doubled;
  }
}
