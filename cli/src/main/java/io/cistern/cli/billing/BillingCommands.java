package io.cistern.cli.billing;

import java.util.List;

/** The commands of this package, in the order that the help lists them. */
public final class BillingCommands {
  public static final List<Class<?>> ALL =
      List.of(
          BillCommand.class,
          BillsCommand.class,
          ExplainCommand.class,
          InvoiceCommand.class,
          WhatIfCommand.class);

  private BillingCommands() {}
}
