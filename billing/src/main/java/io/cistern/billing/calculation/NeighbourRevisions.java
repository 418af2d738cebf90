package io.cistern.billing.calculation;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import io.cistern.account.Meter;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.usage.Carried;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * Keeps an account's adjoining bills on one boundary. Say May closed on a read of 29 May, and then
 * a read of 31 May arrives: June opens on the new read, so May must be revised to close on it. That
 * may move May's other boundary in turn. If one of those bills cannot be revised, none is and the
 * account is held.
 */
public final class NeighbourRevisions {
  private final RunPlan plan;
  private final Calculator calculator;
  private final SharedSensors shared;

  public NeighbourRevisions(RunPlan plan, Calculator calculator, SharedSensors shared) {
    this.plan = plan;
    this.calculator = calculator;
    this.shared = shared;
  }

  /**
   * A step of the walk away from the run's period: the run's own bill, and the last one reached.
   */
  private record Step(Calculation origin, Calculation reached) {}

  /** Returns the revisions of other periods that each of the run's own bills calls for. */
  public ListMultimap<Calculation, Calculation> revise(List<Calculation> own) {
    ListMultimap<Calculation, Calculation> revisions = ArrayListMultimap.create();
    List<Step> start =
        own.stream().filter(NeighbourRevisions::mayRevise).map(one -> new Step(one, one)).toList();
    for (Side side : Side.values()) {
      for (List<Step> steps = next(start, side); !steps.isEmpty(); steps = next(steps, side)) {
        steps.forEach(step -> revisions.put(step.origin, step.reached));
      }
    }
    revisions.keySet().removeIf(origin -> !mayRevise(origin));
    return revisions;
  }

  /** A held bill has no boundaries to go by. An account that has moved out is never in doubt. */
  private static boolean mayRevise(Calculation origin) {
    return origin.spans().isEmpty() || !origin.isHeld();
  }

  /** Goes one period further, for all accounts at once, and returns the bills to revise there. */
  private List<Step> next(List<Step> steps, Side side) {
    List<Step> doubted = new ArrayList<>();
    List<BillTerms> terms = new ArrayList<>();
    for (Step step : steps) {
      Optional<BillHistory> neighbour = step.reached.nearest(side);
      if (neighbour
          .flatMap(BillHistory::issued)
          .filter(bill -> isInDoubt(bill, step, side))
          .isPresent()) {
        doubted.add(step);
        terms.add(
            BillTerms.of(step.origin.account(), neighbour.orElseThrow().period(), neighbour, plan));
      }
    }
    Map<Calculation, Step> moved = new LinkedHashMap<>();
    Streams.forEachPair(calculator.calculate(terms, false).stream(), doubted.stream(), moved::put);
    moved.entrySet().removeIf(next -> !hasMoved(next.getKey(), next.getValue().reached));
    shared.checkBills(List.copyOf(moved.keySet()));

    List<Step> further = new ArrayList<>();
    moved.forEach(
        (next, step) -> {
          Optional<String> obstacle = obstacle(next, step.reached);
          if (obstacle.isEmpty()) {
            further.add(new Step(step.origin, next));
          } else if (clash(next.terms().billedUses(), step.reached.uses())) {
            step.origin.hold(
                Hold.of(
                    Hold.Code.BOUNDARY,
                    "A boundary read has moved, and the bill for %s cannot be revised with it. %s",
                    next.period(),
                    obstacle.get()));
          }
        });
    return further;
  }

  /**
   * Returns whether a neighbour's bill is worth working out again: it was released and may now be
   * trued up, it disagrees with this one on their boundary, or its link ends or starts, where
   * another account's bill shares the read.
   */
  private static boolean isInDoubt(Bill neighbour, Step step, Side side) {
    Calculation beside = step.reached;
    if (neighbour.status() == Bill.Status.BILLED && hasFixedBoundaries(beside)) {
      return false;
    }
    List<Basis.Use> uses = neighbour.basis().uses();
    return neighbour.flags().contains(Bill.RELEASED)
        || clash(uses, beside.uses())
        || (beside == step.origin
            && side.adjoins(beside.period(), neighbour.period())
            && uses.stream().anyMatch(use -> use.source().startsLink() || use.source().endsLink()));
  }

  /** Interval meters that carry no water across midnight share nothing with a neighbour. */
  private static boolean hasFixedBoundaries(Calculation bill) {
    List<Meter> meters = bill.linked().meters();
    return !meters.isEmpty()
        && meters.stream().noneMatch(meter -> meter.isRegister() || meter.isLink())
        && bill.uses().stream().allMatch(use -> use.carried().equals(Carried.NONE));
  }

  /**
   * Returns whether a neighbour's bill has a boundary that today's readings put elsewhere, or needs
   * its release no longer.
   */
  private static boolean hasMoved(Calculation next, Calculation beside) {
    List<Basis.Use> billed = next.terms().billedUses();
    return !next.release().equals(next.terms().release())
        || clash(billed, beside.uses())
        || anyPair(billed, next.uses(), NeighbourRevisions::linkReadHasMoved);
  }

  private static boolean linkReadHasMoved(Basis.Use old, Basis.Use now) {
    MeterSpan span = now.source();
    return span.readsLike(old.source())
        && span.span().equals(old.source().span())
        && ((span.startsLink() && !now.startsLike(old)) || (span.endsLink() && !now.endsLike(old)));
  }

  /** Returns why a neighbour cannot be revised, if it cannot. */
  private static Optional<String> obstacle(Calculation next, Calculation beside) {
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

  private static boolean clash(List<Basis.Use> some, List<Basis.Use> others) {
    return anyPair(some, others, Basis.Use::clashesWith);
  }

  static boolean anyPair(
      List<Basis.Use> some, List<Basis.Use> others, BiPredicate<Basis.Use, Basis.Use> test) {
    return some.stream().anyMatch(one -> others.stream().anyMatch(other -> test.test(one, other)));
  }
}
