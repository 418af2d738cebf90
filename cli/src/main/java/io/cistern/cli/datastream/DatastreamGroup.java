package io.cistern.cli.datastream;

import io.cistern.cli.frame.ExitStatus;
import io.cistern.datastream.Datastream;
import io.cistern.datastream.Definitions;
import io.cistern.output.RecordWriter;
import io.cistern.table.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cistern datastream}. */
@Command(
    name = "datastream",
    description = "Define series that are stitched from containers, MySQL and InfluxDB.",
    subcommands = {
      DatastreamGroup.Put.class,
      DatastreamGroup.ListAll.class,
      DatastreamGroup.Show.class,
      DatastreamGroup.History.class,
      BackfillCommand.class
    })
public final class DatastreamGroup {
  private DatastreamGroup() {}

  @Command(name = "put", description = "Check and store the datastreams of a YAML or JSON file.")
  static final class Put extends DatastreamCommand {
    @Parameters(paramLabel = "FILE", description = "A definition or a template, or a list of them.")
    private Path file;

    @Override
    protected ExitStatus run() {
      String text = TextFiles.readYaml(file);
      return report(
          with(all -> all.putDatastreams(all.expand(file.toString(), text, this::zone))),
          s -> List.of(s.id(), s.version()));
    }
  }

  @Command(name = "list", aliases = "search", description = "List or search the datastreams.")
  static final class ListAll extends DatastreamCommand {
    @Parameters(paramLabel = "WORD", description = "Text to find, such as level or station=creek.")
    private List<String> words = new ArrayList<>();

    @Override
    protected ExitStatus run() {
      List<Datastream> found = with(all -> all.search(words));
      try (RecordWriter out =
          records("id", "version", "station", "quantity", "unit", "sources", "description")) {
        for (Datastream stream : found) {
          out.row(
              stream.id(),
              stream.version(),
              cell(stream.station()),
              cell(stream.quantity()),
              cell(stream.unit()),
              Stream.concat(
                      stream.spans().stream().map(config -> config.source().toString()),
                      stream.inputs().stream())
                  .distinct()
                  .collect(Collectors.joining(", ")),
              cell(stream.description()));
        }
      }
      return ExitStatus.DONE;
    }
  }

  @Command(name = "show", description = "Print a definition as JSON, which put accepts.")
  static final class Show extends DatastreamCommand {
    @Parameters(paramLabel = "ID", description = "The datastream.")
    private String id;

    @Option(names = "--as-of", paramLabel = "INSTANT", description = "As it was stored then.")
    private @Nullable String asOf;

    @Override
    protected ExitStatus run() {
      Datastream stream = with(asOf, all -> all.get(id));
      return show(Definitions.toMap(stream));
    }
  }

  @Command(name = "history", description = "List every version of a definition.")
  static final class History extends DatastreamCommand {
    @Parameters(paramLabel = "ID", description = "The datastream.")
    private String id;

    @Override
    protected ExitStatus run() {
      return with(all -> history(all.history(id), Definitions::toMap));
    }
  }
}
