package io.cistern.benchmark.report;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The measurements of one kind of work on one input. */
record Comparison(Work work, String input, List<Measurement> measurements) {
  Optional<Measurement> of(String system) {
    return measurements.stream().filter(one -> one.system().equals(system)).findAny();
  }

  /** Returns the best of the measurements that Cistern's target is set against. */
  Optional<Measurement> baseline() {
    return measurements.stream()
        .filter(one -> !Set.of(Measurement.CISTERN, Measurement.DUCKDB).contains(one.system()))
        .min(Comparator.comparingDouble(Measurement::cost));
  }

  /** Returns how many times better Cistern is than the baseline. */
  Optional<Double> advantage() {
    return baseline().flatMap(best -> of(Measurement.CISTERN).map(own -> best.cost() / own.cost()));
  }

  /** Returns whether the target holds, if there is one and both sides of it were measured. */
  Optional<Boolean> met() {
    if (work.target().isEmpty() || (work.advantage > 0 && advantage().isEmpty())) {
      return Optional.empty();
    }
    return of(Measurement.CISTERN)
        .map(own -> own.median() <= work.limit && advantage().orElse(0.0) >= work.advantage);
  }

  String ratio() {
    return advantage()
        .map(times -> times >= 1 ? Unit.show(times) + "× better" : Unit.show(1 / times) + "× worse")
        .orElse("");
  }

  String verdict() {
    return met().map(met -> work.target() + (met ? ": met" : ": **missed**")).orElse(work.target());
  }
}
