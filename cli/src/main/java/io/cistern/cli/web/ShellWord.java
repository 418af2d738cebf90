package io.cistern.cli.web;

import java.util.regex.Pattern;

/** Values in commands that are shown for the user to paste into a shell. */
final class ShellWord {
  private static final Pattern PLAIN = Pattern.compile("[\\w./:=@+-]+");

  private ShellWord() {}

  static String of(Object value) {
    String text = value.toString();
    return PLAIN.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
