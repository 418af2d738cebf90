package io.cistern.billing.calculation;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.account.LinkIndex;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Holds the accounts whose water another account has a claim on, or has been billed for. */
public final class SharedSensors {
  /** The other accounts that ever had the sensors of some calculations. */
  private record Others(
      SetMultimap<Calculation, String> ids,
      Map<String, Account> accounts,
      ListMultimap<String, BillHistory> histories) {}

  private final Store store;
  private final RunPlan plan;
  private final BillingPeriod period;
  private final Bills ledger;
  private final Calculator calculator;
  private final NearestBills nearestBills;
  private final LinkIndex index;

  public SharedSensors(
      Store store, RunPlan plan, Bills ledger, NearestBills nearestBills, Calculator calculator) {
    this.nearestBills = nearestBills;
    this.store = store;
    this.plan = plan;
    this.period = plan.request().period();
    this.ledger = ledger;
    this.calculator = calculator;
    this.index = new LinkIndex(store);
  }

  /**
   * Checks calculations of the run's own period. Returns false if a claim that was not yet in the
   * index has a rival, whose own check may have come too early to see it.
   */
  public boolean check(List<Calculation> calculations) {
    SetMultimap<String, String> claims = index.accountsOf(sensorsOf(calculations));
    // A program that writes ACCOUNTS leaves the index to the next run. Each task writes before it
    // reads again, so of two claimants at least one sees the other.
    List<Account> unindexed = new ArrayList<>();
    Set<String> fresh = new HashSet<>();
    for (Calculation calculation : calculations) {
      for (MeterSpan span : calculation.spans()) {
        if (!claims.containsEntry(span.sensorKey(), calculation.account().id())) {
          unindexed.add(calculation.account());
          fresh.add(span.sensorKey());
        }
      }
    }
    if (!fresh.isEmpty()) {
      index.addListed(unindexed);
      claims.putAll(index.accountsOf(fresh));
    }
    Others others = othersOf(calculations, claims);
    List<BillTerms> terms =
        others.ids.values().stream().distinct().map(id -> termsOf(others, id, period)).toList();
    Map<String, LinkedAccount> theirs =
        Maps.uniqueIndex(calculator.link(terms), linked -> linked.terms().account().id());
    others.ids.forEach(
        (calculation, id) -> checkLinks(calculation, Objects.requireNonNull(theirs.get(id))));
    checkBills(others);
    return fresh.stream().allMatch(sensor -> claims.get(sensor).size() < 2);
  }

  /** Checks calculations of any period against the bills that other accounts have. */
  void checkBills(List<Calculation> calculations) {
    if (!calculations.isEmpty()) {
      checkBills(othersOf(calculations, index.accountsOf(sensorsOf(calculations))));
    }
  }

  private static Set<String> sensorsOf(List<Calculation> calculations) {
    Set<String> sensors = new HashSet<>();
    calculations.forEach(
        calculation -> calculation.spans().forEach(span -> sensors.add(span.sensorKey())));
    return sensors;
  }

  private Others othersOf(List<Calculation> calculations, SetMultimap<String, String> claims) {
    SetMultimap<Calculation, String> claimants =
        MultimapBuilder.linkedHashKeys().treeSetValues().build();
    for (Calculation calculation : calculations) {
      for (MeterSpan span : calculation.spans()) {
        for (String id : claims.get(span.sensorKey())) {
          if (!id.equals(calculation.account().id())) {
            claimants.put(calculation, id);
          }
        }
      }
    }
    if (claimants.isEmpty()) {
      return new Others(claimants, Map.of(), ImmutableListMultimap.of());
    }
    // An earlier bill shares a read only if it ends nearby; a later one of format 1 may reach back.
    Set<BillingPeriod> periods = new HashSet<>(Set.of(period));
    for (Calculation calculation : claimants.keySet()) {
      nearestBills.periodsAround(calculation.period()).stream()
          .filter(other -> !other.to().isBefore(calculation.period().from().minusWeeks(1)))
          .forEach(periods::add);
    }
    List<String> ids = List.copyOf(new TreeSet<>(claimants.values()));
    return new Others(
        claimants,
        Maps.uniqueIndex(new Accounts(store).asOf(plan.asOf()).getAll(ids), Account::id),
        Multimaps.index(ledger.histories(periods, ids, false), BillHistory::accountId));
  }

  private BillTerms termsOf(Others others, String id, BillingPeriod when) {
    // A link may name an account that ACCOUNTS lacks.
    Account account = others.accounts.getOrDefault(id, Account.blank(id));
    return BillTerms.of(account, when, BillHistory.of(when, others.histories.get(id)), plan);
  }

  private static void checkLinks(Calculation calculation, LinkedAccount other) {
    for (MeterSpan span : calculation.spans()) {
      for (MeterSpan claim : other.spans()) {
        if (span.meets(claim) && !prevails(calculation.terms(), span, other.terms(), claim)) {
          String id = other.terms().account().id();
          calculation.holdShared(
              span,
              prevails(other.terms(), claim, calculation.terms(), span)
                  || id.compareTo(calculation.account().id()) < 0,
              Hold.of(
                  Hold.Code.SHARED_SENSOR,
                  "account %s has it at the same time. Give each a dated link with meters import",
                  id));
        }
      }
    }
  }

  /** A bill stands against a newcomer's undated claim, which may only describe today. */
  private static boolean prevails(
      BillTerms calculation, MeterSpan span, BillTerms other, MeterSpan claim) {
    return !claim.meter().isLink() && !wasBilled(other, claim) && wasBilled(calculation, span);
  }

  private static boolean wasBilled(BillTerms terms, MeterSpan span) {
    return terms.billedUses().stream().anyMatch(use -> use.source().meets(span));
  }

  private void checkBills(Others others) {
    others.ids.forEach(
        (calculation, id) -> {
          for (BillHistory history : others.histories.get(id)) {
            history
                .issued()
                .filter(
                    bill ->
                        !calculation.isHeld() && conflicts(calculation.uses(), bill.basis().uses()))
                .filter(bill -> !followsInThisRun(calculation, bill, others))
                .ifPresent(bill -> holdAgainst(calculation, bill));
          }
        });
  }

  /** Returns whether this run, in whichever task, will bring another account's bill into line. */
  private boolean followsInThisRun(Calculation calculation, Bill bill, Others others) {
    String id = bill.accountId();
    boolean own = bill.period().equals(period);
    if (!others.accounts.containsKey(id)
        || !plan.request().includes(id)
        || !(own || (bill.period().touches(period) && !bill.period().overlaps(period)))) {
      return false;
    }
    List<Calculation> again =
        calculator.calculate(
            Stream.of(period, bill.period())
                .distinct()
                .map(when -> termsOf(others, id, when))
                .toList(),
            false);
    Calculation inRun = again.get(0);
    Calculation revised = again.get(again.size() - 1);
    // A neighbouring bill is revised for a boundary that has moved, but not for a new link.
    boolean relinked =
        !Lists.transform(bill.basis().uses(), use -> use.source().span())
            .equals(Lists.transform(revised.spans(), MeterSpan::span));
    return !revised.isHeld()
        && (own || (!relinked && (inRun.spans().isEmpty() || !inRun.isHeld())))
        && !conflicts(calculation.uses(), revised.uses());
  }

  private void holdAgainst(Calculation calculation, Bill bill) {
    String advice =
        bill.period().equals(period)
            ? "Bill both accounts in one run, with any hold on the other cleared"
            : "Check the links, and bill that period again first, for both accounts in one run";
    for (Basis.Use theirs : bill.basis().uses()) {
      for (Basis.Use ours : calculation.uses()) {
        MeterSpan span = ours.source();
        if (span.meets(theirs.source())) {
          calculation.holdShared(
              span,
              false,
              Hold.of(
                  Hold.Code.SHARED_SENSOR,
                  "account %s has been billed for the same water, in %s. %s",
                  bill.accountId(),
                  bill.period(),
                  advice));
        } else if (ours.clashesWith(theirs)) {
          calculation.holdShared(
              span,
              false,
              Hold.of(
                  Hold.Code.BOUNDARY,
                  "the read that it shares with the bill of account %s for %s has changed. %s",
                  bill.accountId(),
                  bill.period(),
                  advice));
        }
      }
    }
  }

  private static boolean conflicts(List<Basis.Use> ours, List<Basis.Use> theirs) {
    return NeighbourRevisions.anyPair(
        ours, theirs, (use, other) -> use.source().meets(other.source()) || use.clashesWith(other));
  }
}
