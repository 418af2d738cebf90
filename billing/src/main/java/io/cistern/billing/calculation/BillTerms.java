package io.cistern.billing.calculation;

import com.google.common.collect.Lists;
import io.cistern.account.Account;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Release;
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
 * @param release the decision to bill it in spite of a hold, if there is one
 */
public record BillTerms(
    Account account,
    BillingPeriod period,
    Optional<Bill> latest,
    Optional<Bill> issued,
    Optional<Basis> issuedBasis,
    Rules rules,
    Instant asOf,
    Optional<Release> release) {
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
            .orElseGet(
                () ->
                    current
                        .during(period.from(), period.to())
                        .withDefaults(request.tariff(), request.rateClass())),
        period,
        history.flatMap(BillHistory::latest),
        issued,
        basis,
        kept.map(old -> plan.rules().over(old.rules())).orElse(plan.rules()),
        kept.map(Basis::termsAsOf).orElse(plan.asOf()),
        basis.flatMap(Basis::release));
  }

  /**
   * Returns the terms with a new decision to release the account.
   *
   * @param asHeld the account in the run that held it, which may have supplied its tariff and class
   */
  public BillTerms releasedBy(Release decided, Account asHeld) {
    return new BillTerms(
        account.withDefaults(asHeld.tariff(), asHeld.rateClass()),
        period,
        latest,
        issued,
        issuedBasis,
        decided.relax(rules),
        asOf,
        Optional.of(decided));
  }

  /** Returns the ids of the issued bill's tariffs, if it was made on these very terms. */
  List<String> keptVersions() {
    return issuedBasis
        .filter(old -> old.termsAsOf().equals(asOf))
        .map(old -> Lists.transform(old.parts(), Basis.Part::tariffId))
        .orElse(List.of());
  }

  /** Returns what the meters of the issued bill measured; nothing if there is no such bill. */
  List<Basis.Use> billedUses() {
    return issuedBasis.map(Basis::uses).orElse(List.of());
  }
}
