package io.cistern.output;

import java.util.regex.Pattern;

/**
 * Keeps text from running as a formula when a CSV file is opened in a spreadsheet.
 *
 * <p>Text that begins with {@code = + - @}, a tab or a carriage return, and is not a plain number,
 * gets an apostrophe in front. So does such text that has apostrophes in front already, which makes
 * {@link #unescape} the exact inverse of {@link #escape}.
 */
public final class SpreadsheetText {
  private static final String FORMULA_STARTS = "=+-@\t\r";
  private static final Pattern SIGNED_NUMBER =
      Pattern.compile("[+-](\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");

  private SpreadsheetText() {}

  public static String escape(String text) {
    return isFormulaAfterApostrophes(text) ? "'" + text : text;
  }

  public static String unescape(String field) {
    return field.startsWith("'") && isFormulaAfterApostrophes(field) ? field.substring(1) : field;
  }

  private static boolean isFormulaAfterApostrophes(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == '\'') {
      start++;
    }
    return start < text.length()
        && FORMULA_STARTS.indexOf(text.charAt(start)) >= 0
        && !SIGNED_NUMBER.matcher(text).region(start, text.length()).matches();
  }
}
