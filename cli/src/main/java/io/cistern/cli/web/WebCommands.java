package io.cistern.cli.web;

import java.util.List;

/** The commands of this package, in the order that the help lists them. */
public final class WebCommands {
  public static final List<Class<?>> ALL =
      List.of(DemoCommand.class, GenerateCommand.class, ServeCommand.class);

  private WebCommands() {}
}
