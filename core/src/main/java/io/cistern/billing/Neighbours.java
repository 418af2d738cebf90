package io.cistern.billing;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import io.cistern.account.Meter;
import io.cistern.usage.MeterSpan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps adjoining bills on one boundary read. When late data has moved it, the neighbour is
 * revised, and so on down the line; if one of them cannot be, none is and the account is held.
 * Periods without a read may lie between two bills that share one.
 */
final class Neighbours {
  /** A draft of the run's period, and the last link of the chain of revisions on one side of it. */
  private record Chain(Draft origin, Draft end) {}

  private final RunPlan plan;
  private final Bills ledger;
  private final Drafter drafter;

  Neighbours(RunPlan plan, Bills ledger, Drafter drafter) {
    this.plan = plan;
    this.ledger = ledger;
    this.drafter = drafter;
  }

  /** Returns whether one register's spans should share the read between them, and do not. */
  static boolean disagree(Basis.Use one, Basis.Use other) {
    boolean first = !one.source().span().to().isAfter(other.source().span().from());
    Basis.Use before = first ? one : other;
    Basis.Use after = first ? other : one;
    return continues(before, after)
        && !before.boundaries().get(1).equals(after.boundaries().get(0));
  }

  /** Returns the revisions that measured drafts call for, by the draft that does. */
  ListMultimap<Draft, Draft> revise(List<Draft> drafts) {
    ListMultimap<Draft, Draft> revisions = ArrayListMultimap.create();
    // Only a register has a boundary read, but an account without meters may have had one.
    List<Chain> start =
        drafts.stream()
            .filter(
                draft ->
                    draft.meters.isEmpty() || draft.meters.stream().anyMatch(Meter::isRegister))
            .filter(draft -> draft.spans.isEmpty() || !draft.isHeld())
            .map(draft -> new Chain(draft, draft))
            .toList();
    for (boolean earlier : List.of(true, false)) {
      List<Chain> chains = start;
      while (!chains.isEmpty()) {
        chains = extend(chains, earlier);
        chains.forEach(chain -> revisions.put(chain.origin, chain.end));
      }
    }
    revisions.keySet().removeIf(draft -> draft.isHeld() && !draft.spans.isEmpty());
    return revisions;
  }

  /** Takes each chain one period further, and returns those that needed it. */
  private List<Chain> extend(List<Chain> chains, boolean earlier) {
    Map<String, Chain> byAccount = Maps.uniqueIndex(chains, chain -> chain.origin.account.id());
    Set<Instant> edges = new HashSet<>();
    chains.forEach(chain -> edges.add(edge(chain.end.period, earlier)));
    List<BillingPeriod> periods =
        ledger.periods().stream().filter(period -> edges.contains(edge(period, !earlier))).toList();
    Map<Draft, Chain> doubted = new LinkedHashMap<>();
    Map<String, Chain> apart = new LinkedHashMap<>(byAccount);
    for (History history : ledger.histories(periods, byAccount.keySet())) {
      Chain chain = Objects.requireNonNull(byAccount.get(history.accountId()));
      Instant edge = edge(chain.end.period, earlier);
      if (edge(history.period(), !earlier).equals(edge) && history.issued().isPresent()) {
        apart.remove(history.accountId());
        Draft next = new Draft(chain.origin.account, history.period(), Optional.of(history), plan);
        if (usesAt(next, edge).anyMatch(use -> !isConfirmed(use, chain.end))) {
          doubted.put(next, chain);
        }
      }
    }
    doubted.putAll(clashesAcrossGaps(apart, earlier));
    drafter.link(doubted.keySet());
    drafter.measureAndPrice(doubted.keySet());
    List<Chain> longer = new ArrayList<>();
    doubted.forEach(
        (next, chain) -> {
          if (needsRevision(next, chain, edge(next.period, !earlier))) {
            longer.add(new Chain(chain.origin, next));
          }
        });
    return longer;
  }

  /** Finds the nearest bill of each chain that has no adjoining one, if the two disagree. */
  private Map<Draft, Chain> clashesAcrossGaps(Map<String, Chain> chains, boolean earlier) {
    Comparator<Instant> outwards = earlier ? Comparator.reverseOrder() : Comparator.naturalOrder();
    ListMultimap<Instant, String> byEdge = ArrayListMultimap.create();
    chains.forEach((id, chain) -> byEdge.put(edge(chain.end.period, earlier), id));
    List<History> found = new ArrayList<>();
    for (Instant edge : byEdge.keySet()) {
      List<BillingPeriod> beyond =
          ledger.periods().stream()
              .filter(period -> outwards.compare(edge(period, !earlier), edge) > 0)
              .toList();
      found.addAll(ledger.histories(beyond, byEdge.get(edge)));
    }
    found.sort(Comparator.comparing(history -> edge(history.period(), !earlier), outwards));
    Set<String> seen = new HashSet<>();
    Map<Draft, Chain> clashing = new LinkedHashMap<>();
    for (History history : found) {
      if (history.issued().isPresent() && seen.add(history.accountId())) {
        Chain chain = Objects.requireNonNull(chains.get(history.accountId()));
        Draft next = new Draft(chain.origin.account, history.period(), Optional.of(history), plan);
        if (clashes(next, chain, edge(next.period, !earlier))
            || (!earlier && followsAnotherAccount(next, chain))) {
          clashing.put(next, chain);
        }
      }
    }
    return clashing;
  }

  /** Returns whether a later bill opens on a read from before its account had the meter. */
  private static boolean followsAnotherAccount(Draft next, Chain chain) {
    return chain.end.uses().isEmpty()
        && opensBy(next.earlier.orElseThrow().uses(), chain.end.period.range().to());
  }

  private static boolean opensBy(Collection<Basis.Use> uses, Instant time) {
    return uses.stream()
        .anyMatch(
            use -> !use.boundaries().isEmpty() && !use.boundaries().get(0).time().isAfter(time));
  }

  private static boolean clashes(Draft next, Chain chain, Instant edge) {
    return usesAt(next, edge)
        .anyMatch(old -> chain.end.uses().stream().anyMatch(use -> disagree(old, use)));
  }

  private static boolean needsRevision(Draft next, Chain chain, Instant edge) {
    boolean clashes = clashes(next, chain, edge);
    boolean relinked =
        !next.spans.stream()
            .allMatch(
                span ->
                    next.earlier.orElseThrow().uses().stream()
                        .map(Basis.Use::source)
                        .anyMatch(
                            old ->
                                old.meets(span)
                                    && old.span().intersect(span.span()).equals(span.span())));
    if (next.isHeld() || relinked) {
      if (clashes) {
        chain.origin.hold(
            "A boundary read has moved, and the bill for %s cannot be revised with it. %s"
                .formatted(
                    next.period,
                    next.isHeld()
                        ? next.reason()
                        : "Its links have changed: bill that period first"));
      }
      return false;
    }
    // Across a gap, a read from before this period is shared with an older bill instead.
    boolean acrossGap = edge.isAfter(chain.end.period.range().to());
    if (acrossGap && !clashes && opensBy(next.uses(), chain.end.period.range().from())) {
      return false;
    }
    // Where the account's link ends, another account's bill shares the read.
    return clashes
        || !usesAt(next, edge)
            .map(old -> old.readAt(edge))
            .allMatch(read -> next.uses().stream().anyMatch(use -> use.readAt(edge).equals(read)));
  }

  /** Returns the registers of a neighbour's issued bill that have a read for the edge. */
  private static Stream<Basis.Use> usesAt(Draft neighbour, Instant edge) {
    return neighbour.earlier.orElseThrow().uses().stream()
        .filter(use -> use.readAt(edge).isPresent());
  }

  private static boolean isConfirmed(Basis.Use old, Draft by) {
    return by.uses().stream()
        .anyMatch(use -> (continues(old, use) || continues(use, old)) && !disagree(old, use));
  }

  private static boolean continues(Basis.Use before, Basis.Use after) {
    MeterSpan first = before.source();
    MeterSpan second = after.source();
    return !before.boundaries().isEmpty()
        && !after.boundaries().isEmpty()
        && (first.span().to().equals(second.span().from())
            || (first.span().to().isBefore(second.span().from())
                && !after.boundaries().get(0).time().isAfter(first.span().to())))
        && first.sensorKey().equals(second.sensorKey())
        && first.meter().column().equalsIgnoreCase(second.meter().column())
        && !(first.exchangedAtEnd() && first.link().to().equals(first.span().to()))
        && !(second.exchangedAtStart() && second.link().from().equals(second.span().from()));
  }

  private static Instant edge(BillingPeriod period, boolean start) {
    return start ? period.range().from() : period.range().to();
  }
}
