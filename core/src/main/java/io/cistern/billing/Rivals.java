package io.cistern.billing;

import com.google.common.collect.Comparators;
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
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Read;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Holds the accounts whose water another account has a claim on, or has been billed for. */
final class Rivals {
  private final Store store;
  private final RunPlan plan;
  private final Bills ledger;
  private final Drafter drafter;

  Rivals(Store store, RunPlan plan, Bills ledger, Drafter drafter) {
    this.store = store;
    this.plan = plan;
    this.ledger = ledger;
    this.drafter = drafter;
  }

  /**
   * Checks measured drafts of the run's own period. Returns false if a claim that was not yet in
   * the index has a rival, whose own check may have come too early to see it.
   */
  boolean check(List<Draft> drafts) {
    Set<String> sensors = new HashSet<>();
    drafts.forEach(draft -> draft.spans.forEach(span -> sensors.add(span.sensorKey())));
    LinkIndex index = new LinkIndex(store);
    SetMultimap<String, String> claims = index.accountsOf(sensors);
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
    if (!rivals.isEmpty()) {
      compare(rivals);
    }
    return fresh.stream().allMatch(sensor -> claims.get(sensor).size() < 2);
  }

  private void compare(SetMultimap<Draft, String> rivals) {
    BillingPeriod period = plan.request().period();
    Set<String> ids = Set.copyOf(rivals.values());
    ListMultimap<String, History> histories =
        Multimaps.index(ledger.histories(mayShareRead(rivals.keySet()), ids), History::accountId);
    Map<String, Account> accounts =
        Maps.uniqueIndex(new Accounts(store).asOf(plan.asOf()).getAll(ids), Account::id);
    Map<String, Draft> others = new HashMap<>();
    for (String id : ids) {
      // A link may name an account that ACCOUNTS lacks.
      Account account =
          accounts.getOrDefault(id, new Account(id, "", "", "", List.of(), "", "", Map.of()));
      others.put(id, new Draft(account, period, History.of(period, histories.get(id)), plan));
    }
    drafter.link(others.values());
    // A rival's bill gives water up only if its revision can be made.
    drafter.measureAndPrice(others.values().stream().filter(Rivals::isRelinked).toList());
    rivals.forEach(
        (draft, id) -> {
          Draft other = Objects.requireNonNull(others.get(id));
          checkLinks(draft, other);
          boolean inRun =
              accounts.containsKey(id)
                  && plan.request().includes(id)
                  && !(other.isHeld() && isRelinked(other));
          histories
              .get(id)
              .forEach(of -> of.issued().ifPresent(bill -> checkBill(draft, bill, inRun)));
        });
  }

  /** Returns the billed periods that touch the run's, or lie beyond ones that may have no read. */
  private List<BillingPeriod> mayShareRead(Set<Draft> drafts) {
    Instant since =
        drafts.stream()
            .flatMap(draft -> draft.uses().stream())
            .flatMap(use -> use.boundaries().stream())
            .map(Read::time)
            .reduce(plan.request().period().range().from(), Comparators::min);
    return ledger.periods().stream()
        .filter(period -> !period.range().to().isBefore(since))
        .toList();
  }

  private static boolean isRelinked(Draft draft) {
    return draft
        .earlier
        .filter(
            basis ->
                !Lists.transform(basis.uses(), use -> use.source().span())
                    .equals(Lists.transform(draft.spans, MeterSpan::span)))
        .isPresent();
  }

  private static void checkLinks(Draft draft, Draft other) {
    for (MeterSpan span : draft.spans) {
      for (MeterSpan claim : other.spans) {
        if (span.meets(claim) && !prevails(draft, span, other, claim)) {
          String id = other.account.id();
          draft.holdShared(
              span,
              prevails(other, claim, draft, span) || id.compareTo(draft.account.id()) < 0,
              "account "
                  + id
                  + " has it at the same time. Give each a dated link with meters import");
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

  /** Checks against an issued bill, unless this run is about to bring that into line. */
  private void checkBill(Draft draft, Bill bill, boolean inRun) {
    boolean beforeGap = bill.period().range().to().isBefore(draft.period.range().from());
    boolean billFirst =
        beforeGap || (bill.period().overlaps(draft.period) && !bill.period().equals(draft.period));
    if (inRun && !billFirst) {
      return;
    }
    for (Basis.Use theirs : bill.basis().uses()) {
      for (Basis.Use ours : draft.uses()) {
        MeterSpan span = ours.source();
        String advice =
            beforeGap
                ? "Bill that period again first"
                : billFirst
                    ? "Correct the links, and bill that period again first"
                    : "Bill both accounts in one run, with any hold on the other cleared";
        if (span.meets(theirs.source())) {
          draft.holdShared(
              span,
              false,
              "account %s has been billed for the same water, in %s. %s"
                  .formatted(bill.accountId(), bill.period(), advice));
        } else if (Neighbours.disagree(ours, theirs)) {
          draft.holdShared(
              span,
              false,
              "the read that it shares with the bill of account %s for %s has changed. %s"
                  .formatted(bill.accountId(), bill.period(), advice));
        }
      }
    }
  }
}
