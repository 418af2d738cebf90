package io.cistern.datastream;

import com.google.common.collect.ImmutableMap;
import io.cistern.formula.Formula;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** How a datastream is calculated from others. */
public sealed interface Derivation {
  /** Returns the ids of the datastreams that it reads. */
  List<String> inputs();

  /**
   * A formula, at each instant at which all of its inputs have a point.
   *
   * @param names the id behind each name of the formula
   */
  record Join(Map<String, String> names, Formula evaluate) implements Derivation {
    public Join {
      names = ImmutableMap.copyOf(names);
    }

    @Override
    public List<String> inputs() {
      return List.copyOf(names.values());
    }
  }

  /** The sum of the input's points from {@code since} up to and with each point. */
  record RunningTotal(String input, Instant since) implements Derivation {
    @Override
    public List<String> inputs() {
      return List.of(input);
    }
  }

  /** Each of the input's points less the one before it. */
  record Difference(String input) implements Derivation {
    @Override
    public List<String> inputs() {
      return List.of(input);
    }
  }
}
