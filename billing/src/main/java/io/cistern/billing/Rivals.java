package io.cistern.billing;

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
import io.cistern.container.Store;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Holds the accounts whose water another account has a claim on, or has been billed for. */
final class Rivals {
  /** The other accounts that ever had the sensors of some drafts. */
  private record Others(
      SetMultimap<Draft, String> ids,
      Map<String, Account> accounts,
      ListMultimap<String, History> histories) {}

  private final Store store;
  private final RunPlan plan;
  private final BillingPeriod period;
  private final Bills ledger;
  private final Drafter drafter;
  private final LinkIndex index;

  Rivals(Store store, RunPlan plan, Bills ledger, Drafter drafter) {
    this.store = store;
    this.plan = plan;
    this.period = plan.request().period();
    this.ledger = ledger;
    this.drafter = drafter;
    this.index = new LinkIndex(store);
  }

  /**
   * Checks measured drafts of the run's own period. Returns false if a claim that was not yet in
   * the index has a rival, whose own check may have come too early to see it.
   */
  boolean check(List<Draft> drafts) {
    SetMultimap<String, String> claims = index.accountsOf(sensorsOf(drafts));
    // A program that writes ACCOUNTS leaves the index to the next run. Each task writes before it
    // reads again, so of two rivals at least one sees the other.
    List<Account> unindexed = new ArrayList<>();
    Set<String> fresh = new HashSet<>();
    for (Draft draft : drafts) {
      for (MeterSpan span : draft.spans) {
        if (!claims.containsEntry(span.sensorKey(), draft.account.id())) {
          unindexed.add(draft.account);
          fresh.add(span.sensorKey());
        }
      }
    }
    if (!fresh.isEmpty()) {
      index.addListed(unindexed);
      claims.putAll(index.accountsOf(fresh));
    }
    Others others = othersOf(drafts, claims);
    Map<String, Draft> theirs = new HashMap<>();
    others
        .ids
        .values()
        .forEach(id -> theirs.computeIfAbsent(id, unused -> draft(others, id, period)));
    drafter.link(theirs.values());
    others.ids.forEach((draft, id) -> checkLinks(draft, Objects.requireNonNull(theirs.get(id))));
    checkBills(others);
    return fresh.stream().allMatch(sensor -> claims.get(sensor).size() < 2);
  }

  /** Checks measured drafts of any period against the bills that other accounts have. */
  void checkBills(List<Draft> drafts) {
    if (!drafts.isEmpty()) {
      checkBills(othersOf(drafts, index.accountsOf(sensorsOf(drafts))));
    }
  }

  private static Set<String> sensorsOf(List<Draft> drafts) {
    Set<String> sensors = new HashSet<>();
    drafts.forEach(draft -> draft.spans.forEach(span -> sensors.add(span.sensorKey())));
    return sensors;
  }

  private Others othersOf(List<Draft> drafts, SetMultimap<String, String> claims) {
    SetMultimap<Draft, String> rivals = MultimapBuilder.linkedHashKeys().treeSetValues().build();
    for (Draft draft : drafts) {
      for (MeterSpan span : draft.spans) {
        for (String id : claims.get(span.sensorKey())) {
          if (!id.equals(draft.account.id())) {
            rivals.put(draft, id);
          }
        }
      }
    }
    if (rivals.isEmpty()) {
      return new Others(rivals, Map.of(), ImmutableListMultimap.of());
    }
    // An earlier bill shares a read only if it ends nearby; a later one of format 1 may reach back.
    Set<BillingPeriod> periods = new HashSet<>(Set.of(period));
    for (Draft draft : rivals.keySet()) {
      drafter.periodsAround(draft.period).stream()
          .filter(other -> !other.to().isBefore(draft.period.from().minusWeeks(1)))
          .forEach(periods::add);
    }
    List<String> ids = List.copyOf(new TreeSet<>(rivals.values()));
    return new Others(
        rivals,
        Maps.uniqueIndex(new Accounts(store).asOf(plan.asOf()).getAll(ids), Account::id),
        Multimaps.index(ledger.histories(periods, ids, false), History::accountId));
  }

  private Draft draft(Others others, String id, BillingPeriod when) {
    // A link may name an account that ACCOUNTS lacks.
    Account account =
        others.accounts.getOrDefault(id, new Account(id, "", "", "", List.of(), "", "", Map.of()));
    return new Draft(account, when, History.of(when, others.histories.get(id)), plan);
  }

  private static void checkLinks(Draft draft, Draft other) {
    for (MeterSpan span : draft.spans) {
      for (MeterSpan claim : other.spans) {
        if (span.meets(claim) && !prevails(draft, span, other, claim)) {
          String id = other.account.id();
          draft.holdShared(
              span,
              prevails(other, claim, draft, span) || id.compareTo(draft.account.id()) < 0,
              Hold.of(
                  Hold.Code.SHARED_SENSOR,
                  "account %s has it at the same time. Give each a dated link with meters import",
                  id));
        }
      }
    }
  }

  /** A bill stands against a newcomer's undated claim, which may only describe today. */
  private static boolean prevails(Draft draft, MeterSpan span, Draft other, MeterSpan claim) {
    return !claim.meter().isLink() && !wasBilled(other, claim) && wasBilled(draft, span);
  }

  private static boolean wasBilled(Draft draft, MeterSpan span) {
    return draft.earlier.stream()
        .flatMap(basis -> basis.uses().stream())
        .anyMatch(use -> use.source().meets(span));
  }

  private void checkBills(Others others) {
    others.ids.forEach(
        (draft, id) -> {
          for (History history : others.histories.get(id)) {
            history
                .issued()
                .filter(bill -> !draft.isHeld() && conflicts(draft.uses(), bill.basis().uses()))
                .filter(bill -> !followsInThisRun(draft, bill, others))
                .ifPresent(bill -> holdAgainst(draft, bill));
          }
        });
  }

  /** Returns whether this run, in whichever task, will bring another account's bill into line. */
  private boolean followsInThisRun(Draft draft, Bill bill, Others others) {
    String id = bill.accountId();
    boolean own = bill.period().equals(period);
    if (!others.accounts.containsKey(id)
        || !plan.request().includes(id)
        || !(own || (bill.period().touches(period) && !bill.period().overlaps(period)))) {
      return false;
    }
    Draft inRun = draft(others, id, period);
    Draft revised = own ? inRun : draft(others, id, bill.period());
    drafter.complete(own ? List.of(inRun) : List.of(inRun, revised));
    // A neighbouring bill is revised for a boundary that has moved, but not for a new link.
    boolean relinked =
        !Lists.transform(bill.basis().uses(), use -> use.source().span())
            .equals(Lists.transform(revised.spans, MeterSpan::span));
    return !revised.isHeld()
        && (own || (!relinked && (inRun.spans.isEmpty() || !inRun.isHeld())))
        && !conflicts(draft.uses(), revised.uses());
  }

  private void holdAgainst(Draft draft, Bill bill) {
    String advice =
        bill.period().equals(period)
            ? "Bill both accounts in one run, with any hold on the other cleared"
            : "Check the links, and bill that period again first, for both accounts in one run";
    for (Basis.Use theirs : bill.basis().uses()) {
      for (Basis.Use ours : draft.uses()) {
        MeterSpan span = ours.source();
        if (span.meets(theirs.source())) {
          draft.holdShared(
              span,
              false,
              Hold.of(
                  Hold.Code.SHARED_SENSOR,
                  "account %s has been billed for the same water, in %s. %s",
                  bill.accountId(),
                  bill.period(),
                  advice));
        } else if (ours.clashesWith(theirs)) {
          draft.holdShared(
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

  private static boolean conflicts(Collection<Basis.Use> ours, Collection<Basis.Use> theirs) {
    return ours.stream()
        .anyMatch(
            use ->
                theirs.stream()
                    .anyMatch(
                        other -> use.source().meets(other.source()) || use.clashesWith(other)));
  }
}
