package io.cistern.cli;

import io.cistern.cli.analysis.LeaksCommand;
import io.cistern.cli.analysis.UsageCommand;
import io.cistern.cli.billing.BillCommand;
import io.cistern.cli.billing.BillsCommand;
import io.cistern.cli.billing.ExplainCommand;
import io.cistern.cli.billing.InvoiceCommand;
import io.cistern.cli.billing.InvoiceTemplateGroup;
import io.cistern.cli.billing.WhatIfCommand;
import io.cistern.cli.cluster.ClusterGroup;
import io.cistern.cli.datastream.AnnotationGroup;
import io.cistern.cli.datastream.DatapointsCommand;
import io.cistern.cli.datastream.DatastreamGroup;
import io.cistern.cli.demo.DemoCommand;
import io.cistern.cli.demo.GenerateCommand;
import io.cistern.cli.files.CalendarGroup;
import io.cistern.cli.files.ExportCommand;
import io.cistern.cli.files.ImportCommand;
import io.cistern.cli.files.ImportsCommand;
import io.cistern.cli.files.RecordImportCommand;
import io.cistern.cli.frame.Invocation;
import io.cistern.cli.hbaseshell.HBaseShellCommand;
import io.cistern.cli.host.ServeCommand;
import io.cistern.cli.host.StartCommand;
import io.cistern.cli.host.StatusCommand;
import io.cistern.cli.host.StopCommand;
import io.cistern.cli.host.UsersGroup;
import io.cistern.cli.office.AdjustCommand;
import io.cistern.cli.office.ApproveCommand;
import io.cistern.cli.office.BalanceCommand;
import io.cistern.cli.office.CancelCommand;
import io.cistern.cli.office.DiscardCommand;
import io.cistern.cli.office.LedgerCommand;
import io.cistern.cli.office.MonthEndCommand;
import io.cistern.cli.office.PostingsCommand;
import io.cistern.cli.office.ReleaseCommand;
import io.cistern.cli.query.ContainersCommand;
import io.cistern.cli.query.QueryCommand;
import io.cistern.cli.query.ShellCommand;
import io.cistern.cli.tariff.TariffGroup;
import io.cistern.cli.upkeep.BackupCommand;
import io.cistern.cli.upkeep.PackCommand;
import io.cistern.cli.upkeep.RestoreCommand;
import io.cistern.cli.upkeep.VerifyCommand;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The commands. They are kept out of {@link Main}, since a client of a warm process loads none. */
final class Commands {
  /** In the order that the help lists them. */
  private static final List<Class<?>> ALL =
      List.of(
          DemoCommand.class,
          GenerateCommand.class,
          ServeCommand.class,
          UsersGroup.class,
          ImportCommand.class,
          ImportsCommand.class,
          RecordImportCommand.AccountsGroup.class,
          RecordImportCommand.MetersGroup.class,
          ExportCommand.class,
          TariffGroup.class,
          CalendarGroup.class,
          DatastreamGroup.class,
          AnnotationGroup.class,
          DatapointsCommand.class,
          BillCommand.class,
          BillsCommand.class,
          ExplainCommand.class,
          InvoiceCommand.class,
          InvoiceTemplateGroup.class,
          WhatIfCommand.class,
          ApproveCommand.class,
          DiscardCommand.class,
          ReleaseCommand.class,
          AdjustCommand.class,
          CancelCommand.class,
          PostingsCommand.class,
          LedgerCommand.class,
          MonthEndCommand.class,
          UsageCommand.class,
          LeaksCommand.class,
          BalanceCommand.class,
          QueryCommand.class,
          ContainersCommand.class,
          ShellCommand.class,
          HBaseShellCommand.class,
          StartCommand.class,
          StopCommand.class,
          StatusCommand.class,
          ClusterGroup.class,
          BackupCommand.class,
          RestoreCommand.class,
          CompletionCommand.class,
          PackCommand.class,
          VerifyCommand.class);

  private Commands() {}

  /** Inspecting a command loads the classes of its options, so the others get only their names. */
  static CommandLine parser(
      Invocation invocation, Predicate<String> offered, Predicate<String> mayBeCalled) {
    CommandLine root = new CommandLine(invocation);
    for (Class<?> type : ALL) {
      Command command = type.getAnnotation(Command.class);
      if (!offered.test(command.name())) {
        continue;
      }
      if (mayBeCalled.test(command.name())) {
        root.addSubcommand(type);
      } else {
        CommandSpec listed = CommandSpec.create().name(command.name());
        listed.usageMessage().description(command.description()).hidden(command.hidden());
        root.addSubcommand(listed);
      }
    }
    return root.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
  }
}
