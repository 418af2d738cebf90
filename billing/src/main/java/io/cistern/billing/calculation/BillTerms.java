package io.cistern.billing.calculation;

import io.cistern.account.Account;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.usage.Rules;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The terms on which one account is billed for one period, and what the ledger says of it so far.
 *
 * @param latest the last bill or hold
 * @param issued the bill that the customer has
 * @param issuedBasis what that bill used
 * @param asOf the time as of which the account and its tariff are read
 */
public record BillTerms(
    Account account,
    BillingPeriod period,
    Optional<Bill> latest,
    Optional<Bill> issued,
    Optional<Basis> issuedBasis,
    Rules rules,
    Instant asOf) {
  /**
   * Returns the terms for a run. An account that has been billed for the period keeps the terms of
   * that bill, unless the current ones are asked for.
   */
  public static BillTerms of(
      Account current, BillingPeriod period, Optional<BillHistory> history, RunPlan plan) {
    BillRequest request = plan.request();
    Optional<Bill> issued = history.flatMap(BillHistory::issued);
    Optional<Basis> basis = issued.map(Bill::basis);
    Optional<Basis> kept =
        basis.filter(old -> !request.currentTerms() || !period.equals(request.period()));
    return new BillTerms(
        kept.map(Basis::account)
            .orElseGet(() -> current.withDefaults(request.tariff(), request.rateClass())),
        period,
        history.flatMap(BillHistory::latest),
        issued,
        basis,
        kept.map(old -> plan.rules().over(old.rules())).orElse(plan.rules()),
        kept.map(Basis::termsAsOf).orElse(plan.asOf()));
  }

  /** Returns what the meters of the issued bill measured; nothing if there is no such bill. */
  List<Basis.Use> billedUses() {
    return issuedBasis.map(Basis::uses).orElse(List.of());
  }
}
