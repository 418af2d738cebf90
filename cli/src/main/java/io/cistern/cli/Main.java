package io.cistern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.cli.billing.BillingCommands;
import io.cistern.cli.host.HostCommands;
import io.cistern.cli.ingest.IngestCommands;
import io.cistern.cli.query.QueryCommands;
import io.cistern.cli.tariff.TariffCommands;
import io.cistern.cli.upkeep.UpkeepCommands;
import io.cistern.cli.web.WebCommands;
import io.cistern.hbase.Cistern;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The entry point of the {@code cistern} command. */
public final class Main {
  /** In the order that the help lists them. */
  private static final List<List<Class<?>>> AREAS =
      List.of(
          WebCommands.ALL,
          IngestCommands.ALL,
          TariffCommands.ALL,
          BillingCommands.ALL,
          QueryCommands.ALL,
          HostCommands.ALL,
          UpkeepCommands.ALL);

  private Main() {}

  public static void main(String[] args) {
    Console console = Console.system();
    LogFile.configure(console);
    System.exit(run(console, args));
  }

  /** Runs one command in this process, and returns its exit status. */
  public static int run(Console console, String... args) {
    return run(console, name -> true, Cistern::builder, args);
  }

  /**
   * Runs one of the commands that are offered.
   *
   * @param defaultStore the store of a call that names none
   */
  static int run(
      Console console,
      Predicate<String> offered,
      Supplier<Cistern.Builder> defaultStore,
      String[] args) {
    PrintWriter out = new PrintWriter(new ResultStream(console.out()), false, UTF_8);
    PrintWriter err = new PrintWriter(console.err(), true, UTF_8);
    Failures failures = new Failures(err);
    Invocation invocation = new Invocation(console, defaultStore, out, err);
    // Results end before the store closes: a command further down a pipe may be using this store.
    try (invocation;
        out) {
      return parser(invocation, offered, Arrays.asList(args)::contains)
          .setOut(out)
          .setErr(err)
          .setParameterExceptionHandler((e, ignored) -> failures.wrongCall(e).code())
          .setExecutionExceptionHandler((e, command, parsed) -> failures.failed(e).code())
          .execute(args);
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      return failures.failed(e).code();
    } finally {
      err.flush();
    }
  }

  /** Returns the parser with every option of every command, as shell completion needs it. */
  public static CommandLine completeParser(Console console) {
    PrintWriter unused = new PrintWriter(Writer.nullWriter());
    return parser(
        new Invocation(console, Cistern::builder, unused, unused), name -> true, name -> true);
  }

  /** Inspecting a command loads the classes of its options, so the others get only their names. */
  private static CommandLine parser(
      Invocation invocation, Predicate<String> offered, Predicate<String> mayBeCalled) {
    CommandLine root = new CommandLine(invocation);
    for (List<Class<?>> area : AREAS) {
      for (Class<?> type : area) {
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
    }
    return root.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
  }
}
