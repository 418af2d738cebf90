package io.cistern.formula;

import com.google.common.base.Ascii;
import io.cistern.CisternException;
import io.cistern.formula.ArithmeticParser.AtomContext;
import io.cistern.formula.ArithmeticParser.CallContext;
import io.cistern.formula.ArithmeticParser.GroupContext;
import io.cistern.formula.ArithmeticParser.NumberContext;
import io.cistern.formula.ArithmeticParser.ProductContext;
import io.cistern.formula.ArithmeticParser.QuotedContext;
import io.cistern.formula.ArithmeticParser.SignedContext;
import io.cistern.formula.ArithmeticParser.SumContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Turns the text of one formula into an {@link Expression}. */
final class Syntax {
  /** The rules that the parser enters for one pair of parentheses. */
  private static final int RULES_PER_LEVEL = 4;

  private final String text;
  private final List<String> names = new ArrayList<>();
  final SumContext tree;

  Syntax(String text) {
    this.text = text;
    if (text.length() > Formula.MAX_LENGTH) {
      throw refusal("it is longer than " + Formula.MAX_LENGTH + " characters");
    }
    CommonTokenStream tokens =
        new CommonTokenStream(new ArithmeticLexer(CharStreams.fromString(text)));
    tokens.fill();
    if (tokens.size() - 1 > Formula.MAX_TOKENS) {
      throw refusal("it has more than " + Formula.MAX_TOKENS + " names, numbers and signs");
    }
    ArithmeticParser parser =
        new ArithmeticParser(tokens) {
          @Override
          public void enterRule(ParserRuleContext rule, int state, int index) {
            if (rule.depth() > (Formula.MAX_NESTING + 1) * RULES_PER_LEVEL + 1) {
              throw refusal("it is nested more than " + Formula.MAX_NESTING + " deep");
            }
            super.enterRule(rule, state, index);
          }
        };
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      tree = parser.formula().sum();
    } catch (ParseCancellationException e) {
      Token at =
          e.getCause() instanceof RecognitionException cause
              ? cause.getOffendingToken()
              : parser.getCurrentToken();
      throw refusal(
          at.getType() == Token.EOF
              ? "it ends too soon"
              : "unexpected '" + at.getText() + "' at character " + (at.getStartIndex() + 1));
    }
  }

  /** Returns the names that {@link #compile} met, in order. */
  List<String> names() {
    return List.copyOf(names);
  }

  Expression compile() {
    try {
      return sum(tree);
    } catch (ArithmeticException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  /** Returns the text from the start of one node to the end of another. */
  static String source(ParserRuleContext first, ParserRuleContext last) {
    return first
        .start
        .getInputStream()
        .getText(Interval.of(first.start.getStartIndex(), last.stop.getStopIndex()));
  }

  private Expression sum(SumContext sum) {
    List<ProductContext> terms = sum.product();
    Expression result = product(terms.get(0));
    for (int i = 1; i < terms.size(); i++) {
      boolean plus = sum.operators.get(i - 1).getText().equals("+");
      result =
          Expression.of(plus ? Operator.ADD : Operator.SUBTRACT, result, product(terms.get(i)));
    }
    return result;
  }

  private Expression product(ProductContext product) {
    List<SignedContext> factors = product.signed();
    Expression result = signed(factors.get(0));
    for (int i = 1; i < factors.size(); i++) {
      boolean times = product.operators.get(i - 1).getText().equals("*");
      result =
          Expression.of(
              times ? Operator.MULTIPLY : Operator.DIVIDE, result, signed(factors.get(i)));
    }
    return result;
  }

  private Expression signed(SignedContext signed) {
    if (signed.sign != null) {
      Expression operand = signed(signed.signed());
      return signed.sign.getText().equals("-") ? Expression.of(Operator.NEGATE, operand) : operand;
    }
    Expression base = atom(signed.atom());
    return signed.signed() == null
        ? base
        : Expression.of(Operator.POWER, base, signed(signed.signed()));
  }

  private Expression atom(AtomContext atom) {
    if (atom instanceof GroupContext group) {
      return sum(group.sum());
    }
    if (atom instanceof CallContext call) {
      return call(call);
    }
    String word = atom.getText();
    if (atom instanceof NumberContext) {
      return new Expression.Constant(
          Rational.parse(word).orElseThrow(() -> refusal("a number has too many digits")));
    }
    String name = atom instanceof QuotedContext ? word.substring(1, word.length() - 1) : word;
    if (!names.contains(name)) {
      names.add(name);
    }
    return new Expression.Input(names.indexOf(name));
  }

  private Expression call(CallContext call) {
    String name = call.NAME().getText();
    Operator function = Operator.FUNCTIONS.get(name.toLowerCase(Locale.ROOT));
    if (function == null) {
      throw refusal("'" + name + "' is not one of the functions " + Operator.FUNCTIONS.keySet());
    }
    if (call.sum().size() != function.operands) {
      throw refusal(name + " takes " + (function.operands == 1 ? "one value" : "two values"));
    }
    return function.operands == 1
        ? Expression.of(function, sum(call.sum(0)))
        : Expression.of(function, sum(call.sum(0)), sum(call.sum(1)));
  }

  private CisternException refusal(String cause) {
    return new CisternException(
        "Cannot read the formula '" + Ascii.truncate(text, 120, "...") + "': " + cause);
  }
}
