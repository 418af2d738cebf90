package io.cistern.formula;

import io.cistern.formula.ArithmeticParser.GroupContext;
import io.cistern.formula.ArithmeticParser.ProductContext;
import io.cistern.formula.ArithmeticParser.SignedContext;
import io.cistern.formula.ArithmeticParser.SumContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic over named inputs, parsed once. Results are exact, except those of {@code sqrt},
 * {@code exp}, {@code ln}, {@code log10} and fractional powers, which have a double's precision and
 * are the same on every machine. Immutable.
 */
public final class Formula {
  public static final int MAX_LENGTH = 10_000;
  public static final int MAX_TOKENS = 1000;
  public static final int MAX_NESTING = 50;

  /** The values of a formula's names, by their position in {@link #names()}. */
  @FunctionalInterface
  public interface Inputs {
    Rational get(int index);
  }

  /** One term of a sum. */
  public record Term(boolean subtracted, Formula formula) {}

  /** A sum in parentheses, and the text of what multiplies it, such as {@code "* 1.1"}. */
  public record ScaledSum(Formula sum, String scale) {}

  private final String text;
  private final List<String> names;
  private final Expression root;

  private Formula(String text, List<String> names, Expression root) {
    this.text = text;
    this.names = names;
    this.root = root;
  }

  /** Parses a formula, or fails with what is wrong and where. */
  public static Formula parse(String text) {
    Optional<Rational> number = Rational.parse(text);
    if (number.isPresent()) {
      return new Formula(text.strip(), List.of(), new Expression.Constant(number.get()));
    }
    Syntax syntax = new Syntax(text);
    Expression root = syntax.compile();
    return new Formula(text.strip(), syntax.names(), root);
  }

  /** Returns the names that it uses, each once, in order of appearance. */
  public List<String> names() {
    return names;
  }

  /** Returns its value, if it uses no name. */
  public Optional<Rational> constant() {
    return root instanceof Expression.Constant constant
        ? Optional.of(constant.value())
        : Optional.empty();
  }

  /** Returns whether it is one name and no more. */
  public boolean isName() {
    return root instanceof Expression.Input;
  }

  /**
   * Calculates the result.
   *
   * @throws ArithmeticException for a division by zero, or a power or a result beyond the limits
   */
  public Rational evaluate(Inputs inputs) {
    return root.evaluate(inputs);
  }

  /** Splits it at each plus and minus outside parentheses. */
  public List<Term> terms() {
    if (!(root instanceof Expression.Operation)) {
      return List.of(new Term(false, this));
    }
    SumContext sum = new Syntax(text).tree;
    List<Term> terms = new ArrayList<>();
    for (ProductContext term : sum.product()) {
      boolean subtracted =
          !terms.isEmpty() && sum.operators.get(terms.size() - 1).getText().equals("-");
      terms.add(new Term(subtracted, parse(Syntax.source(term, term))));
    }
    return terms;
  }

  /** Splits a product such as {@code 1.1 * (a + b)} at its first factor that is a sum of names. */
  public Optional<ScaledSum> scaledSum() {
    SumContext sum = new Syntax(text).tree;
    if (sum.product().size() > 1) {
      return Optional.empty();
    }
    ProductContext product = sum.product(0);
    Formula inner = null;
    StringJoiner scale = new StringJoiner(" ");
    List<SignedContext> factors = product.signed();
    for (int i = 0; i < factors.size(); i++) {
      SignedContext factor = factors.get(i);
      String operator = i == 0 ? "*" : product.operators.get(i - 1).getText();
      Formula candidate =
          operator.equals("*") && factor.signed() == null && factor.atom() instanceof GroupContext g
              ? parse(Syntax.source(g.sum(), g.sum()))
              : null;
      if (inner == null && candidate != null && candidate.names.size() > 1) {
        inner = candidate;
      } else {
        scale.add(operator).add(Syntax.source(factor, factor));
      }
    }
    return Optional.ofNullable(inner).map(found -> new ScaledSum(found, scale.toString()));
  }

  Expression root() {
    return root;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Formula that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** Returns the formula as it was written. */
  @Override
  public String toString() {
    return text;
  }
}
