package io.cistern.cli.query;

import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import java.io.IOException;
import picocli.CommandLine.Command;

/** Reads key-value verbs and TQL, typed or from standard input. */
@Command(name = "shell", description = "Run key-value verbs and TQL, typed or from standard input.")
public final class ShellCommand extends CisternCommand {
  @Override
  @SuppressWarnings("SystemConsoleNull") // on Java 17 it is null unless both ends are a terminal
  protected ExitStatus run() throws IOException {
    ShellSession session =
        new ShellSession(store(), optionalZone(), out(), this::records, this::say);
    if (console().in() == System.in && System.console() != null) {
      new ShellPrompt(session, store(), this::say).run(console());
      return ExitStatus.DONE;
    }
    return new ShellScript(session, this::say).run(console().in())
        ? ExitStatus.DONE
        : ExitStatus.FAILED;
  }
}
