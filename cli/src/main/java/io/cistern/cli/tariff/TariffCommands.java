package io.cistern.cli.tariff;

import java.util.List;

/** The commands of this package, in the order that the help lists them. */
public final class TariffCommands {
  public static final List<Class<?>> ALL =
      List.of(
          TariffGroup.class, DatastreamGroup.class, AnnotationGroup.class, DatapointsCommand.class);

  private TariffCommands() {}
}
