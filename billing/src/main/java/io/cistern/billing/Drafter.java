package io.cistern.billing;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.cistern.account.Meter;
import io.cistern.container.Store;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Rules;
import io.cistern.usage.Timeline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Links, measures and prices many drafts with a few scans for all of them. */
final class Drafter implements AutoCloseable {
  /** How far from a period an account's nearest bill is looked for. */
  static final int REACH_DAYS = 400;

  private final Store store;
  private final RunPlan plan;
  private final Bills ledger;
  private final Map<Rules, MeterReader> readers = new HashMap<>();
  private final TariffBook book;
  private final Map<BillingPeriod, List<BillingPeriod>> around = new HashMap<>();

  Drafter(Store store, RunPlan plan, Bills ledger) {
    this.store = store;
    this.plan = plan;
    this.ledger = ledger;

    this.book = new TariffBook(store);
  }

  /** Returns the billed periods that come within {@link #REACH_DAYS} of one, or overlap it. */
  List<BillingPeriod> periodsAround(BillingPeriod period) {
    return around.computeIfAbsent(
        period,
        unused ->
            ledger.periodsEndingFrom(period.from().minusDays(REACH_DAYS)).stream()
                .filter(other -> other.from().isBefore(period.to().plusDays(REACH_DAYS)))
                .toList());
  }

  /** Finds the meters of drafts. No two may be for one account and period. */
  void link(Collection<Draft> drafts) {
    Multimaps.index(drafts, draft -> draft.period)
        .asMap()
        .forEach(
            (period, some) -> {
              Timeline timeline = new Timeline(store, plan.asOf(), period.range(), period.zone());
              ListMultimap<String, Meter> found =
                  timeline.metersOf(some.stream().map(draft -> draft.account).toList());
              some.forEach(draft -> draft.link(found.get(draft.account.id()), timeline));
            });
  }

  /**
   * Finds the nearest bills on both sides of linked drafts.
   *
   * @param dense whether the drafts are for all the accounts from the first to the last
   */
  void lookAround(List<Draft> drafts, boolean dense) {
    Multimaps.index(drafts, draft -> draft.period)
        .asMap()
        .forEach(
            (period, some) -> {
              for (Side side : Side.values()) {
                findNearest(period, side, some, dense);
              }
            });
  }

  void measureAndPrice(Collection<Draft> drafts) {
    Multimaps.index(drafts, draft -> draft.rules)
        .asMap()
        .forEach((rules, some) -> measure(reader(rules), some));
    drafts.forEach(draft -> draft.price(book));
  }

  /** Does all of that for drafts outside the run's own page. The run's period counts as billed. */
  void complete(List<Draft> drafts) {
    link(drafts);
    lookAround(drafts, false);
    for (Draft draft : drafts) {
      for (Side side : Side.values()) {
        draft.adjoin(side, plan.request().period());
      }
    }
    measureAndPrice(drafts);
  }

  Set<String> sensorsBehind(Meter meter) {
    return reader(plan.rules()).sensorsBehind(meter);
  }

  @Override
  public void close() {
    readers.values().forEach(MeterReader::close);
  }

  private MeterReader reader(Rules rules) {
    return readers.computeIfAbsent(rules, unused -> new MeterReader(store, plan.asOf(), rules));
  }

  private static void measure(MeterReader reader, Collection<Draft> drafts) {
    List<MeterSpan> spans = new ArrayList<>(drafts.size());
    List<Consumer<Measurement>> takers = new ArrayList<>(drafts.size());
    for (Draft draft : drafts) {
      for (int i = 0; i < draft.spans.size(); i++) {
        int position = i;
        spans.add(draft.spans.get(i));
        takers.add(measured -> draft.add(position, measured));
      }
    }
    for (int start = 0; start < spans.size(); start += 2 * MeterReader.PAGE) {
      int offset = start;
      reader.read(
          spans.subList(start, Math.min(spans.size(), start + 2 * MeterReader.PAGE)),
          (measured, index) -> takers.get(offset + index).accept(measured));
    }
  }

  /** Looks in the adjoining periods first, where nearly every account has its bill. */
  private void findNearest(
      BillingPeriod period, Side side, Collection<Draft> drafts, boolean dense) {
    Map<Boolean, List<BillingPeriod>> byAdjoining =
        periodsAround(period).stream()
            .filter(other -> !side.distance(period, other).isNegative())
            .collect(Collectors.partitioningBy(other -> side.adjoins(period, other)));
    Map<String, Draft> open = new LinkedHashMap<>();
    drafts.forEach(draft -> open.put(draft.account.id(), draft));
    for (boolean adjoining : List.of(true, false)) {
      List<History> found =
          new ArrayList<>(
              ledger.histories(
                  byAdjoining.getOrDefault(adjoining, List.of()),
                  List.copyOf(open.keySet()),
                  dense && open.size() == drafts.size()));
      // Of two periods as near as one another, the one with a bill counts.
      found.sort(
          Comparator.comparing((History history) -> side.distance(period, history.period()))
              .thenComparing(history -> history.issued().isEmpty()));
      for (History history : found) {
        // A bill of format 1 may reach back across periods that were held.
        boolean counts = (side == Side.EARLIER ? history.latest() : history.issued()).isPresent();
        Draft draft = counts ? open.remove(history.accountId()) : null;
        if (draft != null) {
          draft.nearest.put(side, history);
          history.issued().ifPresent(bill -> draft.adjoin(side, bill.period()));
        }
      }
    }
  }
}
