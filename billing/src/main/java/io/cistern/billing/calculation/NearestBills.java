package io.cistern.billing.calculation;

import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.price.WinterUse;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds accounts' bills in the periods around one. Use from one thread. */
public final class NearestBills {
  /** How far from a period an account's nearest bill is looked for. */
  public static final int REACH_DAYS = 400;

  private final Bills ledger;
  private final Map<BillingPeriod, List<BillingPeriod>> around = new HashMap<>();

  public NearestBills(Bills ledger) {
    this.ledger = ledger;
  }

  WinterUse winterOf(List<String> accountIds) {
    return new WinterBills(ledger, accountIds);
  }

  /** Returns the billed periods that come within {@link #REACH_DAYS} of one, or overlap it. */
  public List<BillingPeriod> periodsAround(BillingPeriod period) {
    return around.computeIfAbsent(
        period,
        unused ->
            ledger.periodsEndingFrom(period.from().minusDays(REACH_DAYS)).stream()
                .filter(other -> other.from().isBefore(period.to().plusDays(REACH_DAYS)))
                .toList());
  }

  /**
   * Returns, by account, the nearest period on one side that has a bill, or on the earlier side a
   * hold. It looks in the adjoining periods first, where nearly every account has its bill.
   *
   * @param dense whether the ids are those of all the accounts from the first to the last
   */
  Map<String, BillHistory> find(BillingPeriod period, Side side, List<String> ids, boolean dense) {
    Map<Boolean, List<BillingPeriod>> byAdjoining =
        periodsAround(period).stream()
            .filter(other -> !side.distance(period, other).isNegative())
            .collect(Collectors.partitioningBy(other -> side.adjoins(period, other)));
    Map<String, BillHistory> nearest = new HashMap<>();
    for (boolean adjoining : List.of(true, false)) {
      List<String> open = ids.stream().filter(id -> !nearest.containsKey(id)).toList();
      ledger
          .histories(
              byAdjoining.getOrDefault(adjoining, List.of()), open, dense && nearest.isEmpty())
          .stream()
          // A bill of format 1 may reach back across periods that were held.
          .filter(
              history -> (side == Side.EARLIER ? history.latest() : history.issued()).isPresent())
          // Of two periods as near as one another, the one with a bill counts.
          .sorted(
              Comparator.comparing((BillHistory history) -> side.distance(period, history.period()))
                  .thenComparing(history -> history.issued().isEmpty()))
          .forEach(history -> nearest.putIfAbsent(history.accountId(), history));
    }
    return nearest;
  }
}
