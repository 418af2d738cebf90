package io.cistern.server.browse;

import com.google.common.collect.Comparators;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Nanos;
import io.cistern.datastream.Annotation;
import io.cistern.datastream.Datastream;
import io.cistern.datastream.DatastreamRead;
import io.cistern.datastream.Datastreams;
import java.time.Instant;
import java.util.Optional;

/** Charts of datastreams. Thread-safe. */
public final class Charts {
  /** The most steps across a chart. */
  public static final int MAX_WIDTH = 10_000;

  private final Datastreams streams;

  public Charts(Datastreams streams) {
    this.streams = streams;
  }

  /** Returns the range that holds every stored point, if there is one. */
  public Optional<TimeRange> extent(String id) {
    DatastreamRead one = DatastreamRead.of(id, TimeRange.ALL).withRaw(true).withLimit(1);
    Optional<Instant> first = firstTime(one);
    return first
        .flatMap(unused -> firstTime(one.withOrder(Order.DESCENDING)))
        .map(last -> new TimeRange(first.orElseThrow(), last.plusMillis(1)));
  }

  /** Draws a range in {@code width} steps. An open end closes on the stored points. */
  public Chart draw(String id, TimeRange asked, int width) {
    Datastream stream = streams.get(id);
    TimeRange range = close(id, asked.intersect(TimeRange.ALL));
    Instant due = Comparators.min(range.to(), Instant.now());
    DatastreamRead read = DatastreamRead.of(id, range);
    Outline corrected = outline(read, width);
    boolean changed =
        !streams.annotationsOf(id, range).isEmpty()
            || stream.configs().stream().anyMatch(config -> config.evaluate().isPresent());
    Outline raw = changed ? outline(read.withRaw(true), width) : corrected;
    return new Chart(
        range.from(),
        range.to(),
        stream.unit(),
        corrected.finish(due),
        changed ? raw.finish(due) : null,
        raw.gaps(),
        streams.annotations(id).stream()
            .filter(note -> note.enabled() && !note.span().intersect(range).isEmpty())
            .map(note -> Chart.Mark.of(note.span().intersect(range), label(note)))
            .toList(),
        stream.spans().stream()
            .skip(1)
            .filter(config -> range.contains(config.span().from()))
            .map(
                config -> Chart.Mark.of(config.span().intersect(range), config.source().toString()))
            .toList());
  }

  private TimeRange close(String id, TimeRange range) {
    boolean openStart = range.from().equals(Nanos.MIN);
    boolean openEnd = range.to().equals(Nanos.MAX);
    if (!openStart && !openEnd) {
      return range;
    }
    TimeRange stored = extent(id).orElse(TimeRange.at(Instant.now())).intersect(range);
    return new TimeRange(
        openStart ? Comparators.min(stored.from(), range.to()) : range.from(),
        openEnd ? stored.to() : range.to());
  }

  private Outline outline(DatastreamRead read, int width) {
    Outline outline = new Outline(read.range(), width);
    streams
        .read(read)
        .forEach(
            points -> {
              for (int i = 0; i < points.size(); i++) {
                outline.add(points.times()[i], points.values()[i]);
              }
            });
    return outline;
  }

  private Optional<Instant> firstTime(DatastreamRead read) {
    return streams.read(read).first().map(points -> points.time(0));
  }

  private static String label(Annotation note) {
    String text = note.description().isEmpty() ? note.id() : note.description();
    return note.flags().isEmpty() ? text : text + " " + note.flags();
  }
}
