package io.cistern.cli.query;

import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.container.ContainerInfo;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists, describes and drops containers. */
@Command(
    name = "containers",
    description = "Lists, describes and drops containers.",
    subcommands = {
      ContainersCommand.ListAll.class,
      ContainersCommand.Describe.class,
      ContainersCommand.Drop.class
    })
public final class ContainersCommand extends CisternCommand {
  private static final String PREFIX_HELP =
      "List only the names that begin with this, in any case.";

  @Parameters(arity = "0..1", paramLabel = "PREFIX", description = PREFIX_HELP)
  private String prefix = "";

  @Override
  protected ExitStatus run() {
    Listings.containers(store(), prefix, this::records);
    return ExitStatus.DONE;
  }

  @Command(name = "list", description = "List containers, as the command does by itself.")
  static final class ListAll extends CisternCommand {
    @Parameters(arity = "0..1", paramLabel = "PREFIX", description = PREFIX_HELP)
    private String prefix = "";

    @Override
    protected ExitStatus run() {
      Listings.containers(store(), prefix, this::records);
      return ExitStatus.DONE;
    }
  }

  @Command(name = "describe", description = "Show a container's columns, indexes and options.")
  static final class Describe extends CisternCommand {
    @Parameters(paramLabel = "NAME", description = "The container.")
    private String name;

    @Override
    protected ExitStatus run() {
      say(Listings.describe(store(), name, this::records));
      return ExitStatus.DONE;
    }
  }

  @Command(name = "drop", description = "Drop containers, with their data and history.")
  static final class Drop extends CisternCommand {
    @Parameters(arity = "1..*", paramLabel = "NAME", description = "The containers.")
    private List<String> names;

    @Option(names = "--yes", description = "Confirm it. A drop cannot be undone.")
    private boolean confirmed;

    @Override
    protected ExitStatus run() {
      if (!confirmed) {
        throw wrongCall("Cannot drop " + String.join(", ", names) + " for good without --yes");
      }
      // One mistyped name stops the command before anything is dropped.
      for (ContainerInfo info : names.stream().map(n -> Listings.require(store(), n)).toList()) {
        store().containers().drop(info.name());
        say("Dropped " + info.name() + ".");
      }
      return ExitStatus.DONE;
    }
  }
}
