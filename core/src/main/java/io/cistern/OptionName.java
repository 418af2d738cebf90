package io.cistern;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets a message advise an option without knowing how its reader sets it. The library writes {@code
 * pass [option zone]}, and each front end spells that its own way, such as with a flag. The mark is
 * part of the text, so it survives being wrapped in another error, a report or a job's output.
 */
public final class OptionName {
  private static final Pattern MARK = Pattern.compile("\\[option ([a-z][a-z-]*)]");

  private OptionName() {}

  /** Returns the mark for an option, whose name is lower-case words joined by hyphens. */
  public static String option(String name) {
    return "[option " + name + "]";
  }

  /** Returns a message with each mark replaced by the spelling of its option's name. */
  public static String spell(String message, UnaryOperator<String> spelling) {
    return MARK.matcher(message)
        .replaceAll(mark -> Matcher.quoteReplacement(spelling.apply(mark.group(1))));
  }
}
