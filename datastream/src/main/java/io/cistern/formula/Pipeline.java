package io.cistern.formula;

import io.cistern.CisternException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Formulas applied one after another to columns of doubles. Each input counts as its shortest
 * decimal, and each result is the double nearest to the exact answer, so 0.3 - 0.2 is 0.1.
 *
 * <p>Rows are calculated many at a time with about 31 digits. The few for which that may not be
 * enough are calculated again as fractions. Not thread-safe.
 */
public final class Pipeline {
  /** Up to this exponent, a whole power is a few multiplications. */
  private static final int MAX_SMALL_POWER = 16;

  /** What a name in a formula stands for. */
  public sealed interface Operand {}

  /** The result of the step before. In the first step, that is column 0. */
  public record Previous() implements Operand {}

  /** One of the input columns. */
  public record ColumnAt(int index) implements Operand {}

  /** The same number for every row. */
  public record Fixed(Rational value) implements Operand {}

  /**
   * One formula.
   *
   * @param label what errors call it
   */
  public record Step(String label, Formula formula, List<Operand> operands) {
    public static Step of(String label, Formula formula, Function<String, Operand> meaning) {
      return new Step(label, formula, formula.names().stream().map(meaning).toList());
    }
  }

  /** A step that has no result for a row. */
  public static final class StepException extends CisternException {
    private final int row;

    StepException(Step step, int row, ArithmeticException cause) {
      super(step.label + " (" + step.formula + ") fails: " + cause.getMessage(), cause);
      this.row = row;
    }

    public int row() {
      return row;
    }
  }

  private final List<Step> steps;
  private final DoubleDoubles previous = new DoubleDoubles();
  private final List<DoubleDoubles> stack = new ArrayList<>();
  private final Map<Rational, double[]> constants = new HashMap<>();

  /** A step that does not use the result before it replaces that, so earlier steps are not run. */
  public Pipeline(List<Step> steps) {
    int first = Math.max(0, steps.size() - 1);
    while (first > 0 && steps.get(first).operands.contains(new Previous())) {
      first--;
    }
    this.steps = List.copyOf(steps.subList(first, steps.size()));
  }

  /**
   * Returns the result for each of the first rows; without steps, that is column 0 itself. A row
   * for which a formula needs a value that is not finite gives NaN.
   *
   * @throws StepException for the first row that has no result
   */
  public double[] apply(double[][] columns, int rows) {
    if (steps.isEmpty()) {
      return columns[0];
    }
    double[] results = new double[rows];
    for (int from = 0; from < rows; from += DoubleDoubles.SIZE) {
      int count = Math.min(DoubleDoubles.SIZE, rows - from);
      previous.load(columns[0], from, count);
      for (int i = 0; i < steps.size(); i++) {
        Step step = steps.get(i);
        previous.copy(
            new Pass(step, i == 0, columns, from, count).run(step.formula.root(), 0), count);
      }
      collect(columns, from, count, results);
    }
    return results;
  }

  private void collect(double[][] columns, int from, int count, double[] results) {
    for (int i = 0; i < count; i++) {
      double result = previous.nearest(i);
      results[from + i] = Double.isFinite(result) ? result : exactly(columns, from + i);
    }
  }

  private double exactly(double[][] columns, int row) {
    Rational value = exactOrNull(columns[0][row]);
    for (Step step : steps) {
      List<@Nullable Rational> inputs = new ArrayList<>(step.operands.size());
      for (Operand operand : step.operands) {
        inputs.add(
            operand instanceof ColumnAt column
                ? exactOrNull(columns[column.index][row])
                : operand instanceof Fixed fixed ? fixed.value : value);
      }
      try {
        value =
            inputs.contains(null)
                ? null
                : step.formula.evaluate(index -> Objects.requireNonNull(inputs.get(index)));
      } catch (ArithmeticException e) {
        throw new StepException(step, row, e);
      }
    }
    double result = value == null ? Double.NaN : value.doubleValue();
    if (Double.isInfinite(result)) {
      throw new StepException(
          steps.get(steps.size() - 1), row, new ArithmeticException("the result is too large"));
    }
    return result;
  }

  private static @Nullable Rational exactOrNull(double value) {
    return Double.isFinite(value) ? Rational.shortest(value) : null;
  }

  private static double[] split(Rational value) {
    double high = value.doubleValue();
    return Double.isInfinite(high) || (Math.abs(high) < 1e-200 && value.signum() != 0)
        ? new double[] {Double.NaN, Double.NaN}
        : new double[] {high, value.subtract(Rational.of(new BigDecimal(high))).doubleValue()};
  }

  /** One step over one run of rows. */
  private final class Pass {
    private final Step step;
    private final boolean first;
    private final double[][] columns;
    private final int from;
    private final int count;

    Pass(Step step, boolean first, double[][] columns, int from, int count) {
      this.step = step;
      this.first = first;
      this.columns = columns;
      this.from = from;
      this.count = count;
    }

    /** Leaves an expression's values in the vector at this depth. Deeper ones are scratch. */
    DoubleDoubles run(Expression expression, int depth) {
      if (expression instanceof Expression.Operation operation) {
        return run(operation, run(operation.left(), depth), depth + 1);
      }
      DoubleDoubles vector = vectorAt(depth);
      Operand operand =
          expression instanceof Expression.Input input
              ? step.operands.get(input.index())
              : new Fixed(((Expression.Constant) expression).value());
      if (operand instanceof Fixed fixed) {
        double[] parts = constants.computeIfAbsent(fixed.value, Pipeline::split);
        vector.fill(parts[0], parts[1], count);
      } else if (operand instanceof ColumnAt column) {
        vector.load(columns[column.index], from, count);
      } else {
        vector.copy(previous, count);
      }
      return vector;
    }

    private DoubleDoubles run(Expression.Operation operation, DoubleDoubles vector, int free) {
      Operator operator = operation.operator();
      Expression right = operation.right();
      boolean given = isGiven(operation.left()) && isGiven(right);
      switch (operator) {
        case ADD -> vector.add(run(right, free), 1, given, count);
        case SUBTRACT -> vector.add(run(right, free), -1, given, count);
        case MULTIPLY -> vector.multiply(run(right, free), count);
        case DIVIDE -> vector.divide(run(right, free), count);
        case MIN -> vector.pick(run(right, free), -1, count);
        case MAX -> vector.pick(run(right, free), 1, count);
        case NEGATE, ABS -> vector.negate(operator == Operator.NEGATE, count);
        case POWER -> power(vector, right, vectorAt(free));
        default ->
            vector.map(Objects.requireNonNullElse(operator.irrational, x -> Double.NaN), count);
      }
      return vector;
    }

    private void power(DoubleDoubles vector, Expression exponent, DoubleDoubles scratch) {
      Rational times = exponent instanceof Expression.Constant c ? c.value() : Rational.ZERO;
      double value = times.doubleValue();
      if (!times.isWhole() && Math.abs(value) <= MAX_SMALL_POWER) {
        vector.map(base -> StrictMath.pow(base, value), count);
      } else if (value >= 1 && value <= MAX_SMALL_POWER) {
        scratch.copy(vector, count);
        for (int i = 1; i < value; i++) {
          vector.multiply(scratch, count);
        }
      } else {
        vector.fill(Double.NaN, Double.NaN, count);
      }
    }

    private boolean isGiven(Expression expression) {
      return expression instanceof Expression.Input input
          ? first || !(step.operands.get(input.index()) instanceof Previous)
          : expression instanceof Expression.Constant;
    }

    private DoubleDoubles vectorAt(int depth) {
      if (depth == stack.size()) {
        stack.add(new DoubleDoubles());
      }
      return stack.get(depth);
    }
  }
}
