package io.cistern.datastream;

import io.cistern.CisternException;
import io.cistern.column.Nanos;
import io.cistern.formula.Formula;
import io.cistern.formula.Pipeline;
import io.cistern.formula.Rational;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The formulas of one piece, with each name resolved: {@code v} is the value so far, then come the
 * inputs of a derivation, attributes, and the other columns of the source.
 */
final class Transform {
  static final String VALUE = "v";

  private final Map<String, String> attributes;
  private final List<String> columns = new ArrayList<>();
  private final List<Pipeline.Step> steps = new ArrayList<>();
  private final boolean derived;
  private final AppliedAnnotations applied;
  private @Nullable Pipeline pipeline;

  Transform(Datastream stream, Piece piece, boolean raw, Optional<Formula> conversion) {
    this.attributes = new HashMap<>(stream.attributes());
    this.derived = piece.config().isEmpty();
    this.applied = AppliedAnnotations.of(piece.annotations());
    piece.config().ifPresent(config -> attributes.putAll(config.attributes()));
    piece.annotations().forEach(annotation -> attributes.putAll(annotation.attributes()));
    piece.config().ifPresent(config -> columns.add(config.source().column()));
    if (stream.derivation().orElse(null) instanceof Derivation.Join join) {
      columns.addAll(join.names().keySet());
      add("its formula", Optional.of(join.evaluate()));
    } else if (stream.derivation().orElse(null) instanceof Derivation.Difference) {
      steps.add(Differences.STEP);
    }
    add("its config's formula", piece.config().filter(c -> !raw).flatMap(SpanConfig::evaluate));
    piece.annotations().forEach(a -> add("the annotation " + a.id(), a.evaluate()));
    add("the unit conversion", conversion);
  }

  /** Returns the source's columns that are needed, the value first. */
  List<String> columns() {
    return columns;
  }

  /** Returns what needs a column, for an error. */
  String userOf(String column) {
    Pipeline.Operand operand = new Pipeline.ColumnAt(columns.indexOf(column));
    return steps.stream()
        .filter(step -> columns.indexOf(column) > 0 && step.operands().contains(operand))
        .map(step -> step.label() + " (" + step.formula() + ")")
        .findFirst()
        .orElse("its config");
  }

  Points apply(FormulaInputs rows) {
    if (pipeline == null) {
      pipeline = new Pipeline(steps);
    }
    try {
      double[] values = pipeline.apply(rows.columns(), rows.size());
      return new Points(rows.times(), values, rows.size(), rows.applied().and(applied));
    } catch (Pipeline.StepException e) {
      throw new CisternException(
          "at " + Nanos.toInstant(rows.times()[e.row()]) + " " + e.getMessage(), e);
    }
  }

  private void add(String label, Optional<Formula> formula) {
    formula.ifPresent(f -> steps.add(Pipeline.Step.of(label, f, name -> resolve(label, name))));
  }

  private Pipeline.Operand resolve(String label, String name) {
    boolean input = derived && columns.contains(name);
    if (name.equals(VALUE) && !(derived && steps.isEmpty() && !columns.isEmpty())) {
      return new Pipeline.Previous();
    }
    String attribute = input ? null : attributes.get(name);
    if (attribute != null) {
      return new Pipeline.Fixed(
          Rational.parse(attribute)
              .orElseThrow(
                  () ->
                      new CisternException(
                          "%s needs the attribute %s as a number, not '%s'"
                              .formatted(label, name, attribute))));
    }
    if (derived && !input) {
      throw new CisternException(
          label + " needs '" + name + "', which is neither an input nor an attribute");
    }
    if (!columns.contains(name)) {
      columns.add(name);
    }
    return new Pipeline.ColumnAt(columns.indexOf(name));
  }
}
