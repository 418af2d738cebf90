package io.cistern.internal.query.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** After FROM a hyphen or a point cannot be arithmetic, so a container's name may have them. */
final class BareNames {
  private static final Pattern PART = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.-]+");

  private BareNames() {}

  /** Makes one identifier of the tokens that follow FROM without a space between them. */
  static List<Token> join(List<Token> tokens) {
    List<Token> joined = new ArrayList<>(tokens.size());
    CommonToken name = null;
    boolean afterFrom = false;
    for (Token token : tokens) {
      boolean part = (afterFrom || name != null) && PART.matcher(token.getText()).matches();
      if (part && name != null && token.getStartIndex() == name.getStopIndex() + 1) {
        name.setStopIndex(token.getStopIndex());
        name.setType(TqlLexer.IDENTIFIER);
        afterFrom = false;
      } else {
        name = part && afterFrom ? new CommonToken(token) : null;
        joined.add(name != null ? name : token);
        afterFrom = token.getType() == TqlLexer.FROM;
      }
    }
    return joined;
  }
}
