package io.cistern.cli.demo;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Commands that are shown for the user to paste into a shell. */
final class Suggestion {
  private static final Pattern PLAIN = Pattern.compile("[\\w./:=@+-]+");

  private Suggestion() {}

  /** Returns a call of {@code cistern}, by the path that the user called it with. */
  static String of(List<?> arguments) {
    return Stream.concat(
            Stream.of(System.getProperty("cistern.command", "cistern")),
            arguments.stream().map(Object::toString))
        .map(word -> PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }
}
