package io.cistern.cli;

import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
final class CompletionCommand extends CisternCommand {
  @Override
  protected ExitStatus run() {
    out().print(AutoComplete.bash("cistern", Main.completeParser(console())));
    return ExitStatus.DONE;
  }
}
