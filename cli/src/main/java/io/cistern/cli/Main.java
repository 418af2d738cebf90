package io.cistern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.cli.frame.Console;
import io.cistern.cli.frame.Failures;
import io.cistern.cli.frame.Invocation;
import io.cistern.cli.frame.LogFile;
import io.cistern.cli.frame.ResultStream;
import io.cistern.cli.warm.WarmClient;
import io.cistern.cli.warm.WarmProcess;
import io.cistern.hbase.Cistern;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.Supplier;
import picocli.CommandLine;

/** The entry point of the {@code cistern} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Console console = Console.system();
    List<String> arguments = List.of(args);
    if (arguments.indexOf(WarmProcess.OPTION) == 0) {
      LogFile.configure(console);
      try {
        WarmProcess.serve(arguments, Main::run);
      } finally {
        System.exit(0);
      }
    }
    OptionalInt warm = WarmClient.run(console, arguments);
    if (warm.isPresent()) {
      System.exit(warm.getAsInt());
    }
    LogFile.configure(console);
    int status = run(console, args);
    WarmProcess.offer(arguments);
    System.exit(status);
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
    Invocation invocation = new Invocation(Main::run, console, defaultStore, out, err);
    // Results end before the store closes: a command further down a pipe may be using this store.
    try (invocation;
        out) {
      return Commands.parser(invocation, offered, Arrays.asList(args)::contains)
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
  static CommandLine completeParser(Console console) {
    PrintWriter unused = new PrintWriter(Writer.nullWriter());
    return Commands.parser(
        new Invocation(Main::run, console, Cistern::builder, unused, unused),
        name -> true,
        name -> true);
  }
}
