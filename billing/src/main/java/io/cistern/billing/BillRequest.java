package io.cistern.billing;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Collection;
import java.util.NavigableSet;
import java.util.Optional;

/**
 * What to bill. Start from {@link #of}.
 *
 * @param accounts the chosen accounts, or empty for all
 * @param tariff for the accounts that name none, or empty
 * @param rateClass for the accounts that name none, or empty
 * @param currentTerms whether a rebill takes each account and tariff as they are now, rather than
 *     as they were first billed
 * @param dryRun whether to issue nothing
 * @param proposal a tariff to compare the bills with
 * @param decision what the ledger is to record of it
 */
public record BillRequest(
    BillingPeriod period,
    Optional<NavigableSet<String>> accounts,
    String tariff,
    String rateClass,
    boolean currentTerms,
    boolean dryRun,
    Optional<Proposal> proposal,
    Decision decision) {
  /**
   * A tariff that might replace another.
   *
   * @param owrs the text of its file
   * @param replaces the name of the tariff whose accounts it is for, or empty for all accounts
   */
  public record Proposal(String owrs, String replaces) {}

  public static BillRequest of(BillingPeriod period) {
    return new BillRequest(
        period,
        Optional.empty(),
        "",
        "",
        false,
        false,
        Optional.empty(),
        new Decision(Decision.Kind.BILL, Signature.ofThisUser("")));
  }

  public BillRequest forAccounts(Collection<String> ids) {
    Optional<NavigableSet<String>> chosen = Optional.of(ImmutableSortedSet.copyOf(ids));
    return new BillRequest(
        period, chosen, tariff, rateClass, currentTerms, dryRun, proposal, decision);
  }

  public BillRequest withDefaults(String defaultTariff, String defaultClass) {
    return new BillRequest(
        period, accounts, defaultTariff, defaultClass, currentTerms, dryRun, proposal, decision);
  }

  public BillRequest withCurrentTerms(boolean current) {
    return new BillRequest(
        period, accounts, tariff, rateClass, current, dryRun, proposal, decision);
  }

  public BillRequest withDryRun(boolean dry) {
    return new BillRequest(
        period, accounts, tariff, rateClass, currentTerms, dry, proposal, decision);
  }

  /** Returns a run that is stored as a draft, and issues nothing until it is approved. */
  public BillRequest asDraft() {
    return withDecision(new Decision(Decision.Kind.DRAFT, decision.signature()));
  }

  public BillRequest signed(Signature signature) {
    return withDecision(new Decision(decision.kind(), signature));
  }

  public BillRequest withDecision(Decision other) {
    return new BillRequest(
        period, accounts, tariff, rateClass, currentTerms, dryRun, proposal, other);
  }

  /** Returns a dry run that also prices each bill under a proposed tariff. */
  public BillRequest comparing(Proposal proposed) {
    return new BillRequest(
        period, accounts, tariff, rateClass, currentTerms, true, Optional.of(proposed), decision);
  }

  public BillRequest withPeriod(BillingPeriod other) {
    return new BillRequest(
        other, accounts, tariff, rateClass, currentTerms, dryRun, proposal, decision);
  }

  public boolean includes(String accountId) {
    return accounts.map(chosen -> chosen.contains(accountId)).orElse(true);
  }
}
