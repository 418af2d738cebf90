package io.cistern.table;

import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Column names and text cells as people type them. */
public final class Labels {
  private static final Pattern WORD_BREAK =
      Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iu)(grand |sub)?(totals?|totale|totaal|sum|summe|suma|gesamt|average|mean)(\\s*:.*|\\s.*)?");

  /** White space and what cannot be seen: NUL, and Unicode's format characters. */
  private static final CharMatcher PADDING =
      CharMatcher.whitespace()
          .or(CharMatcher.forPredicate(c -> c == 0 || Character.getType(c) == Character.FORMAT));

  private Labels() {}

  /** Returns a name in lower case with underscores: {@code Account ID} is {@code account_id}. */
  public static String key(String name) {
    String words =
        WORD_BREAK.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC)).replaceAll("_");
    return CharMatcher.is('_').trimFrom(words).toLowerCase(Locale.ROOT);
  }

  /** Returns whether two names differ at most in case, spacing and punctuation. */
  public static boolean same(String one, String other) {
    return key(one).replace("_", "").equals(key(other).replace("_", ""));
  }

  /** Returns a name or id without the padding around it, and with its accents composed. */
  public static String clean(String text) {
    return Normalizer.normalize(PADDING.trimFrom(text), Normalizer.Form.NFC);
  }

  public static boolean startsWithDigit(String cell) {
    return !cell.isEmpty() && Character.isDigit(cell.charAt(0));
  }

  /** Returns whether a cell labels a row of totals. */
  public static boolean isTotal(String cell) {
    return TOTAL.matcher(cell).matches();
  }
}
