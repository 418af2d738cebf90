package io.cistern.billing;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.cistern.usage.Carried;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps an account's adjoining bills on one boundary. When late data has moved it, the neighbour is
 * revised, and so on down the line; if one of them cannot be, none is and the account is held.
 */
final class Neighbours {
  /** A draft of the run's period, and the last link of the chain of revisions on one side of it. */
  private record Chain(Draft origin, Draft end) {}

  private final RunPlan plan;
  private final Drafter drafter;
  private final Rivals rivals;

  Neighbours(RunPlan plan, Drafter drafter, Rivals rivals) {
    this.plan = plan;
    this.drafter = drafter;
    this.rivals = rivals;
  }

  /** Returns the revisions that measured drafts call for, by the draft that does. */
  ListMultimap<Draft, Draft> revise(List<Draft> drafts) {
    ListMultimap<Draft, Draft> revisions = ArrayListMultimap.create();
    List<Chain> start =
        drafts.stream()
            .filter(draft -> !draft.nearest.isEmpty() && (draft.spans.isEmpty() || !draft.isHeld()))
            .map(draft -> new Chain(draft, draft))
            .toList();
    for (Side side : Side.values()) {
      for (List<Chain> chains = start; !chains.isEmpty(); ) {
        chains = extend(chains, side);
        chains.forEach(chain -> revisions.put(chain.origin, chain.end));
      }
    }
    revisions.keySet().removeIf(draft -> draft.isHeld() && !draft.spans.isEmpty());
    return revisions;
  }

  /** Takes each chain one period further, and returns those that needed it. */
  private List<Chain> extend(List<Chain> chains, Side side) {
    Map<Draft, Chain> doubted = new LinkedHashMap<>();
    for (Chain chain : chains) {
      History next = chain.end.nearest.get(side);
      if (next != null && next.issued().filter(bill -> isInDoubt(bill, chain, side)).isPresent()) {
        doubted.put(new Draft(chain.origin.account, next.period(), Optional.of(next), plan), chain);
      }
    }
    drafter.complete(List.copyOf(doubted.keySet()));
    doubted.entrySet().removeIf(next -> !hasMoved(next.getKey(), next.getValue().end));
    rivals.checkBills(List.copyOf(doubted.keySet()));
    List<Chain> longer = new ArrayList<>();
    doubted.forEach(
        (next, chain) -> {
          Optional<String> obstacle = obstacle(next, chain.end);
          if (obstacle.isEmpty()) {
            longer.add(new Chain(chain.origin, next));
          } else if (clash(next.earlier.orElseThrow().uses(), chain.end.uses())) {
            chain.origin.hold(
                Hold.of(
                    Hold.Code.BOUNDARY,
                    "A boundary read has moved, and the bill for %s cannot be revised with it. %s",
                    next.period,
                    obstacle.get()));
          }
        });
    return longer;
  }

  /** A bill is also in doubt where its link ends or starts: another account's shares that read. */
  private static boolean isInDoubt(Bill bill, Chain chain, Side side) {
    Draft draft = chain.end;
    boolean plain =
        bill.status() == Bill.Status.BILLED
            && !draft.meters.isEmpty()
            && draft.meters.stream().noneMatch(meter -> meter.isRegister() || meter.isLink())
            && draft.uses().stream().allMatch(use -> use.carried().equals(Carried.NONE));
    if (plain) {
      return false;
    }
    List<Basis.Use> uses = bill.basis().uses();
    return clash(uses, draft.uses())
        || (draft == chain.origin
            && side.adjoins(draft.period, bill.period())
            && uses.stream().anyMatch(use -> use.source().startsLink() || use.source().endsLink()));
  }

  /** Returns whether a neighbour's bill has a boundary that today's readings put elsewhere. */
  private static boolean hasMoved(Draft next, Draft beside) {
    List<Basis.Use> billed = next.earlier.orElseThrow().uses();
    if (clash(billed, beside.uses())) {
      return true;
    }
    for (Basis.Use old : billed) {
      for (Basis.Use use : next.uses()) {
        MeterSpan span = use.source();
        if (span.readsLike(old.source())
            && span.span().equals(old.source().span())
            && ((span.startsLink() && !use.startsLike(old))
                || (span.endsLink() && !use.endsLike(old)))) {
          return true;
        }
      }
    }
    return false;
  }

  private static Optional<String> obstacle(Draft next, Draft beside) {
    if (next.isHeld()) {
      return Optional.of(next.reason());
    }
    if (next.hasGainedService()) {
      return Optional.of("Its links have changed: bill that period first");
    }
    return clash(next.uses(), beside.uses())
        ? Optional.of("The readings around it can be read in two ways: correct them")
        : Optional.empty();
  }

  private static boolean clash(Collection<Basis.Use> some, Collection<Basis.Use> others) {
    return some.stream().anyMatch(use -> others.stream().anyMatch(use::clashesWith));
  }
}
