package io.cistern.output;

import com.google.common.base.CharMatcher;

/** Shows control characters in users' text as escapes, so that a terminal does not obey them. */
public final class TerminalText {
  private TerminalText() {}

  /** Escapes every control character, line breaks too. */
  public static String oneLine(String text) {
    return escape(text, "");
  }

  /** Escapes every control character but line feeds and tabs. */
  public static String lines(String text) {
    return escape(text, "\n\t");
  }

  private static String escape(String text, String kept) {
    if (CharMatcher.javaIsoControl().matchesNoneOf(text)) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isISOControl(c) || kept.indexOf(c) >= 0) {
        shown.append(c);
      } else {
        shown.append(
            switch (c) {
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              case '\t' -> "\\t";
              default -> String.format("\\x%02x", (int) c);
            });
      }
    }
    return shown.toString();
  }
}
