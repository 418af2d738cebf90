package io.cistern.cli.query;

import java.util.List;

/** The commands of this package, in the order that the help lists them. */
public final class QueryCommands {
  public static final List<Class<?>> ALL =
      List.of(
          UsageCommand.class,
          LeaksCommand.class,
          QueryCommand.class,
          ContainersCommand.class,
          ShellCommand.class,
          HBaseShellCommand.class);

  private QueryCommands() {}
}
