package io.cistern.formula;

/** A node of a parsed formula. */
sealed interface Expression {
  Rational evaluate(Formula.Inputs inputs);

  record Constant(Rational value) implements Expression {
    @Override
    public Rational evaluate(Formula.Inputs inputs) {
      return value;
    }
  }

  /** The input at a position in {@link Formula#names()}. */
  record Input(int index) implements Expression {
    @Override
    public Rational evaluate(Formula.Inputs inputs) {
      return inputs.get(index);
    }
  }

  record Operation(Operator operator, Expression left, Expression right) implements Expression {
    @Override
    public Rational evaluate(Formula.Inputs inputs) {
      return operator.apply(left.evaluate(inputs), right.evaluate(inputs));
    }
  }

  /** Returns an operation, or its result if both operands are constant. */
  static Expression of(Operator operator, Expression left, Expression right) {
    if (left instanceof Constant first && right instanceof Constant second) {
      return new Constant(operator.apply(first.value, second.value));
    }
    if (operator == Operator.DIVIDE && right instanceof Constant divisor) {
      return of(Operator.MULTIPLY, left, new Constant(Rational.ONE.divide(divisor.value)));
    }
    return new Operation(operator, left, right);
  }

  static Expression of(Operator operator, Expression operand) {
    return of(operator, operand, new Constant(Rational.ZERO));
  }
}
