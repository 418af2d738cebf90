package io.cistern.billing.office;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSortedMap;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.UnavailableException;
import io.cistern.account.Account;
import io.cistern.billing.Amounts;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Decision;
import io.cistern.billing.Release;
import io.cistern.billing.Run;
import io.cistern.billing.Signature;
import io.cistern.billing.calculation.BillTerms;
import io.cistern.billing.calculation.Calculation;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.run.LocalTasks;
import io.cistern.billing.run.RunAttempt;
import io.cistern.billing.run.Tasks;
import io.cistern.container.Store;
import io.cistern.usage.Hold;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Bills held accounts of one period on a person's word. */
public final class Releases {
  private static final BigDecimal MAX_LITERS = new BigDecimal("1e12");

  /**
   * What came of releasing.
   *
   * @param run the entry, unless no account could be released
   * @param refused why each of the others stays held
   */
  public record Outcome(Optional<Run> run, SortedMap<String, String> refused) {}

  private final Store store;
  private final BillingPeriod period;
  private final Release.Way way;
  private final BigDecimal liters;
  private final Signature signature;
  private final Bills ledger;

  Releases(
      Store store,
      BillingPeriod period,
      Release.Way way,
      Optional<BigDecimal> liters,
      Signature signature) {
    if (liters.isPresent() != (way == Release.Way.LITERS)) {
      throw new CisternException("Cannot release in that way: give litres, or estimate, or accept");
    }
    this.liters = liters.orElse(BigDecimal.ZERO);
    if (this.liters.signum() < 0
        || this.liters.compareTo(MAX_LITERS) >= 0
        || this.liters.stripTrailingZeros().scale() > 3) {
      throw new CisternException(
          "Cannot release with those litres: give from 0 to a million million, with at most 3 decimals");
    }
    this.store = store;
    this.period = period;
    this.way = way;
    this.signature = signature.withReasonFor("release a hold");
    this.ledger = new Bills(store);
  }

  Outcome of(String accountId) {
    Optional<Bill> hold =
        ledger
            .find(accountId, period)
            .filter(Bill::isHeld)
            .or(() -> draftedHolds().filter(bill -> bill.accountId().equals(accountId)).first());
    return hold.isPresent()
        ? release(List.of(hold.get()))
        : new Outcome(Optional.empty(), ImmutableSortedMap.of(accountId, "it is not held"));
  }

  Outcome ofAll(Hold.Code code) {
    Map<String, Bill> holds = new TreeMap<>();
    draftedHolds().forEach(hold -> holds.put(hold.accountId(), hold));
    ledger
        .of(period)
        .forEach(
            latest ->
                holds.compute(
                    latest.accountId(),
                    (id, drafted) ->
                        latest.isHeld()
                            ? latest
                            : latest.flags().contains(Bill.RELEASED) ? null : drafted));
    holds.values().removeIf(hold -> !hold.reasonCode().equals(code.label()));
    if (holds.isEmpty()) {
      throw new NotFoundException(
          "Cannot find an account that is held as " + code.label() + " for " + period);
    }
    return release(List.copyOf(holds.values()));
  }

  private Cursor<Bill> draftedHolds() {
    return ledger
        .written(
            Drafts.open(ledger).stream().filter(draft -> draft.period().equals(period)).toList())
        .filter(bill -> bill.isHeld() && bill.period().equals(period));
  }

  private Outcome release(List<Bill> holds) {
    SortedMap<String, String> refused = new TreeMap<>();
    Map<String, Release> releases = new HashMap<>();
    Map<String, Account> asHeld = new HashMap<>();
    Estimates estimates = new Estimates(store, ledger);
    for (Bill hold : holds) {
      Hold.Code code = Hold.Code.valueOf(Ascii.toUpperCase(hold.reasonCode()));
      try {
        Estimates.Estimate usage =
            way == Release.Way.ESTIMATE
                ? estimates.of(hold)
                : new Estimates.Estimate(Amounts.trim(liters), "", Map.of());
        releases.put(
            hold.accountId(),
            new Release(way, usage.liters(), code, usage.source(), signature, usage.byRole()));
        asHeld.put(hold.accountId(), hold.basis().account());
      } catch (UnavailableException e) {
        throw e;
      } catch (CisternException e) {
        refused.put(hold.accountId(), String.valueOf(e.getMessage()));
      }
    }
    BillRequest request =
        BillRequest.of(period)
            .forAccounts(releases.keySet())
            .withDecision(new Decision(Decision.Kind.RELEASE, signature));
    Tasks tasks =
        LocalTasks.billing(
            store,
            terms ->
                terms.releasedBy(
                    requireNonNull(releases.get(terms.account().id())),
                    requireNonNull(asHeld.get(terms.account().id()))),
            result -> {
              refused.compute(result.account().id(), (id, earlier) -> refusal(result).orElse(null));
              return !refused.containsKey(result.account().id());
            });
    if (releases.isEmpty()) {
      return new Outcome(Optional.empty(), refused);
    }
    try (BillRun run = RunAttempt.execute(store, request, tasks)) {
      return new Outcome(run.committed(), refused);
    }
  }

  private Optional<String> refusal(Calculation result) {
    BillTerms terms = result.terms();
    if (result.isHeld()) {
      return Optional.of(
          (way == Release.Way.ACCEPT
                  ? "accepting the readings"
                  : way == Release.Way.ESTIMATE ? "an estimate" : "a number of litres")
              + " does not settle its hold. "
              + result.reason());
    } else if (terms
        .latest()
        .filter(bill -> !bill.isHeld() && bill.flags().contains(Bill.RELEASED))
        .isPresent()) {
      return Optional.of("it has been released already");
    }
    return result.release().isEmpty()
        ? Optional.of("its readings no longer hold it. Bill the period again")
        : Optional.empty();
  }
}
