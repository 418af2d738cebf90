package io.cistern.container;

import io.cistern.CisternException;
import java.util.Locale;

/** The rules for container and column names. */
public final class Names {
  /** The most characters in a name. */
  public static final int MAX_LENGTH = 1000;

  private Names() {}

  /** Returns the form in which names are compared. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Refuses a container name that is not printable text without {@code #}. */
  public static void checkContainer(String name) {
    check("container", name);
    if (name.indexOf('#') >= 0) {
      throw refusal("container", name, "it contains '#'");
    }
  }

  /** Refuses an index name that is not printable text. */
  public static void checkIndex(String name) {
    check("index", name);
  }

  static void check(String what, String name) {
    if (name.isBlank()) {
      throw refusal(what, name, "it is empty");
    }
    if (name.length() > MAX_LENGTH) {
      throw refusal(
          what, name.substring(0, 40) + "...", "it is longer than " + MAX_LENGTH + " characters");
    }
    for (int i = 0; i < name.length(); i += Character.charCount(name.codePointAt(i))) {
      int type = Character.getType(name.codePointAt(i));
      if (type == Character.CONTROL || type == Character.SURROGATE) {
        throw refusal(what, name.replaceAll("\\p{C}", "?"), "it is not printable");
      }
    }
  }

  private static CisternException refusal(String what, String name, String cause) {
    return new CisternException("Cannot name a " + what + " '" + name + "': " + cause);
  }
}
