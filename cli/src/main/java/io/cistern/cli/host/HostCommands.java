package io.cistern.cli.host;

import java.util.List;

/** The commands of this package, in the order that the help lists them. */
public final class HostCommands {
  public static final List<Class<?>> ALL =
      List.of(
          StartCommand.class,
          StopCommand.class,
          StatusCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          CompletionCommand.class);

  private HostCommands() {}
}
