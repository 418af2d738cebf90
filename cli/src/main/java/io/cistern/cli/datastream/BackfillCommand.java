package io.cistern.cli.datastream;

import io.cistern.CisternException;
import io.cistern.UnavailableException;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.Progress;
import io.cistern.container.Names;
import io.cistern.datastream.Backfill;
import io.cistern.datastream.Datastream;
import io.cistern.datastream.Datastreams;
import io.cistern.datastream.SpanConfig;
import io.cistern.output.RecordWriter;
import io.cistern.table.TextFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cistern datastream backfill}. */
@Command(
    name = "backfill",
    description =
        "Copy a datastream's MySQL and InfluxDB spans into a container, compare them, and switch."
            + " If it is stopped, run it again.")
final class BackfillCommand extends DatastreamCommand {
  private static final List<String> SPAN_COLUMNS =
      List.of("begins_at", "ends_before", "from", "to", "points", "copied");

  @Parameters(paramLabel = "ID", arity = "0..1", description = "The datastream.")
  private @Nullable String id;

  @Option(
      names = "--template",
      paramLabel = "FILE",
      description = "In place of ID: every datastream of this file, defining those that are new.")
  private @Nullable Path template;

  @Option(names = "--container", paramLabel = "NAME", description = "Default: DATASTREAM_<id>.")
  private @Nullable String container;

  @Option(names = "--from", paramLabel = "TIME", description = "Move only from this time on.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "Move only what is before this time.")
  private @Nullable String to;

  @Option(
      names = "--columns",
      paramLabel = "NAME",
      split = ",",
      description = "Columns to copy besides the value, the text and those that formulas use.")
  private List<String> columns = new ArrayList<>();

  @Option(names = "--retire", description = "Nothing more will arrive in the old sources.")
  private boolean retire;

  @Option(names = "--replace", description = "Let the source supersede values that differ.")
  private boolean replace;

  @Override
  protected ExitStatus run() {
    if (id != null && template == null) {
      return moveOne(id);
    }
    if (id != null || template == null) {
      throw wrongCall("Give either an ID or --template");
    }
    if (container != null) {
      throw wrongCall("--container takes one datastream, so it cannot go with --template");
    }
    Path file = template;
    return with(all -> moveAll(all, file));
  }

  /** A datastream that is refused does not hold up the others, but a server that is down does. */
  private ExitStatus moveAll(Datastreams all, Path file) {
    List<Datastream> streams = all.expand(file.toString(), TextFiles.readYaml(file), this::zone);
    // To put a datastream again would undo what an earlier run has switched.
    Set<String> defined =
        all.list().stream().map(s -> Names.fold(s.id())).collect(Collectors.toSet());
    all.putDatastreams(streams.stream().filter(s -> !defined.contains(Names.fold(s.id()))).toList())
        .warnings()
        .forEach(this::say);
    List<String> ids =
        streams.stream().filter(s -> s.derivation().isEmpty()).map(Datastream::id).toList();
    int refused = 0;
    int unfinished = 0;
    try (RecordWriter out = records(SPAN_COLUMNS)) {
      for (String each : ids) {
        try {
          Backfill.Result result = move(all.backfill(each));
          list(result, out);
          unfinished += result.remaining().isEmpty() ? 0 : 1;
        } catch (UnavailableException e) {
          throw e;
        } catch (CisternException e) {
          say(String.valueOf(e.getMessage()));
          refused++;
        }
      }
    }
    say(
        "Of %s datastreams, %s are wholly moved, %s still read from an old server, and %s were refused."
            .formatted(ids.size(), ids.size() - unfinished - refused, unfinished, refused));
    return refused == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static void list(Backfill.Result result, RecordWriter out) {
    for (Backfill.Moved moved : result.moved()) {
      out.row(
          bound(moved.span().from()),
          bound(moved.span().to()),
          moved.from().toString(),
          moved.to().toString(),
          moved.points(),
          moved.copied());
    }
  }

  private ExitStatus moveOne(String datastream) {
    Backfill.Result result = with(all -> move(all.backfill(datastream)));
    try (RecordWriter out = records(SPAN_COLUMNS)) {
      list(result, out);
    }
    say(
        result.moved().isEmpty()
            ? "Nothing was left to move."
            : "Compared and switched, as version " + result.datastream().version() + ".");
    for (SpanConfig left : result.remaining()) {
      Instant start = bound(left.span().from());
      say(
          "Still read from "
              + left.source()
              + (start == null ? "" : ", from " + start + " on")
              + (to == null && left.span().to().isAfter(store().timeOfDay())
                  ? ". Pass --retire once nothing writes to it."
                  : "."));
    }
    return ExitStatus.DONE;
  }

  private Backfill.Result move(Backfill backfill) {
    if (container != null) {
      backfill.into(container);
    }
    try (Progress progress = progress("Copying and comparing", -1)) {
      return backfill
          .within(range(from, to))
          .withColumns(columns)
          .retire(retire)
          .replace(replace)
          .onProgress(progress::add)
          .run();
    }
  }
}
