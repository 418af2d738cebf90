package io.cistern.internal.query.syntax;

import com.google.common.base.CharMatcher;
import io.cistern.CisternException;

/**
 * Where something stands in a query.
 *
 * @param offset how many code points of the text come before it
 */
public record Place(String text, int offset) {
  private static final int SHOWN_EACH_SIDE = 50;

  /** Returns the error "Cannot {@code problem}", which shows the line with a mark at this place. */
  public CisternException cannot(String problem) {
    int at = text.offsetByCodePoints(0, offset);
    int lineStart = text.lastIndexOf('\n', at - 1) + 1;
    int lineEnd = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
    String before = shown(Math.max(lineStart, at - SHOWN_EACH_SIDE), at);
    return new CisternException(
        "Cannot %s (line %s, column %s)\n  %s\n  %s^"
            .formatted(
                problem,
                CharMatcher.is('\n').countIn(text.substring(0, at)) + 1,
                text.codePointCount(lineStart, at) + 1,
                (before + shown(at, Math.min(lineEnd, at + SHOWN_EACH_SIDE))).stripTrailing(),
                " ".repeat(before.codePointCount(0, before.length()))));
  }

  private String shown(int from, int to) {
    return CharMatcher.javaIsoControl().replaceFrom(text.substring(from, to), ' ');
  }
}
