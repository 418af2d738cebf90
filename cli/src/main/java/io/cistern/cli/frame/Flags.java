package io.cistern.cli.frame;

import io.cistern.OptionName;

/** How the command spells the options that the library's messages advise. */
public final class Flags {
  private Flags() {}

  /** Returns a message with a flag, such as {@code --zone}, for each option that it names. */
  public static String spell(String message) {
    return OptionName.spell(message, name -> "--" + name);
  }
}
