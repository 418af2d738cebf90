package io.cistern.cli.upkeep;

import java.util.List;

/** The commands of this package, in the order that the help lists them. */
public final class UpkeepCommands {
  public static final List<Class<?>> ALL = List.of(PackCommand.class, VerifyCommand.class);

  private UpkeepCommands() {}
}
