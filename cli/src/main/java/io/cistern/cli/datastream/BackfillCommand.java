package io.cistern.cli.datastream;

import io.cistern.TimeRange;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.Progress;
import io.cistern.datastream.Backfill;
import io.cistern.datastream.SpanConfig;
import io.cistern.output.RecordWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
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
  @Parameters(paramLabel = "ID", description = "The datastream.")
  private String id;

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
      description = "Columns to copy besides the value and those that formulas use.")
  private List<String> columns = new ArrayList<>();

  @Option(names = "--retire", description = "Nothing more will arrive in the old sources.")
  private boolean retire;

  @Option(names = "--replace", description = "Let the source supersede values that differ.")
  private boolean replace;

  @Override
  protected ExitStatus run() {
    TimeRange range = range(from, to);
    Backfill.Result result = with(all -> move(all.backfill(id).within(range)));
    try (RecordWriter out = records("begins_at", "ends_before", "from", "to", "points", "copied")) {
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
          .withColumns(columns)
          .retire(retire)
          .replace(replace)
          .onProgress(progress::add)
          .run();
    }
  }
}
