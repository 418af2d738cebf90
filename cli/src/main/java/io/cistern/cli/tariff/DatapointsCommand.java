package io.cistern.cli.tariff;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.aggregate.Aggregate;
import io.cistern.aggregate.Window;
import io.cistern.aggregate.Windows;
import io.cistern.cli.ExitStatus;
import io.cistern.container.Names;
import io.cistern.datastream.AnnotationRef;
import io.cistern.datastream.DatastreamRead;
import io.cistern.datastream.Datastreams;
import io.cistern.datastream.Points;
import io.cistern.output.RecordWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code cistern datapoints}. A failure leaves the writer open, so that what was printed before it
 * does not look complete.
 */
@Command(name = "datapoints", description = "Read a datastream: stitched, corrected and converted.")
final class DatapointsCommand extends DatastreamCommand {
  @Parameters(paramLabel = "ID", description = "A datastream, or CONTAINER#column.")
  private String id;

  @Option(names = "--from", paramLabel = "TIME", description = "The start, included.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "The end, excluded.")
  private @Nullable String to;

  @Option(names = "--raw", description = "Values as stored: no formula or annotation.")
  private boolean raw;

  @Option(names = "--unit", paramLabel = "UNIT", description = "Convert to this unit.")
  private @Nullable String unit;

  @Option(
      names = {"--descending", "--desc"},
      description = "Newest first.")
  private boolean descending;

  @Option(names = "--limit", paramLabel = "N", description = "At most this many points or windows.")
  private long limit = Long.MAX_VALUE;

  @Option(
      names = "--after",
      paramLabel = "TIME",
      description = "The last point of the page before.")
  private @Nullable String after;

  @Option(names = "--as-of", paramLabel = "INSTANT", description = "The answer as it was then.")
  private @Nullable String asOf;

  @Option(
      names = "--window",
      paramLabel = "LENGTH",
      description = "Aggregate by minute, hour, day, week, month or year in --zone.")
  private @Nullable String window;

  @Option(
      names = "--aggregate",
      paramLabel = "NAME",
      split = ",",
      description = "With --window, such as sum or min,max. Default: count,min,mean,max,sum.")
  private List<String> aggregates = new ArrayList<>();

  @Override
  protected ExitStatus run() {
    DatastreamRead read = parse(this::request);
    if (window != null) {
      Windows windows = parse(this::windows);
      List<Aggregate> wanted = parse(this::aggregates);
      return with(asOf, all -> printWindows(all, read, windows, wanted));
    }
    return with(asOf, all -> printPoints(all, read));
  }

  private <T> T parse(java.util.function.Supplier<T> options) {
    try {
      return options.get();
    } catch (CisternException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
  }

  private DatastreamRead request() {
    if (window == null ? !aggregates.isEmpty() : after != null) {
      throw wrongCall("Cannot use --aggregate without --window, or --after with it");
    }
    DatastreamRead read =
        DatastreamRead.of(id, range(from, to))
            .withOrder(descending ? Order.DESCENDING : Order.ASCENDING)
            .withRaw(raw)
            .withLimit(limit);
    read = unit == null ? read : read.withUnit(unit);
    return after == null ? read : read.after(instant("--after", after));
  }

  private Windows windows() {
    return new Windows(Windows.Unit.parse(String.valueOf(window)), zone());
  }

  private List<Aggregate> aggregates() {
    List<String> names =
        aggregates.isEmpty() ? List.of("count", "min", "mean", "max", "sum") : aggregates;
    return names.stream().map(Aggregate::parse).distinct().toList();
  }

  /** A limited read may never get as far as a server that is down. */
  private void reach(Datastreams all, DatastreamRead read) {
    if (limit == Long.MAX_VALUE) {
      all.reach(read);
    }
  }

  private ExitStatus printPoints(Datastreams all, DatastreamRead read) {
    reach(all, read);
    try (Cursor<Points> batches = all.read(read)) {
      Iterator<Points> started = start(batches);
      RecordWriter out = records("time", "value", "flags", "annotations");
      while (started.hasNext()) {
        Points points = started.next();
        String flags = cell(String.join(";", points.flags()));
        String ids =
            cell(String.join(";", Lists.transform(points.annotations(), AnnotationRef::id)));
        for (int i = 0; i < points.size(); i++) {
          out.row(points.time(i), points.values()[i], flags, ids);
        }
      }
      out.close();
    }
    return ExitStatus.DONE;
  }

  private ExitStatus printWindows(
      Datastreams all, DatastreamRead read, Windows windows, List<Aggregate> wanted) {
    reach(all, read);
    List<String> columns = new ArrayList<>(List.of("time", "ends_before"));
    wanted.forEach(aggregate -> columns.add(Names.fold(aggregate.name())));
    try (Cursor<Window> found =
        all.windows(read.withLimit(Long.MAX_VALUE), windows, wanted)
            .limit(Ints.saturatedCast(limit))) {
      Iterator<Window> started = start(found);
      RecordWriter out = records(columns);
      while (started.hasNext()) {
        Window next = started.next();
        List<@Nullable Object> cells = new ArrayList<>();
        cells.add(next.range().from().atZone(windows.zone()));
        cells.add(next.range().to().atZone(windows.zone()));
        wanted.forEach(aggregate -> cells.add(next.summary().get(aggregate).orElse(null)));
        out.write(cells);
      }
      out.close();
    }
    return ExitStatus.DONE;
  }

  /** Fetches the first item, so that a read that fails at once prints not even a header. */
  private static <T> Iterator<T> start(Iterator<T> items) {
    return items.hasNext() ? items : Collections.emptyIterator();
  }
}
