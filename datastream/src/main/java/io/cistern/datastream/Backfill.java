package io.cistern.datastream;

import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.container.Names;
import io.cistern.container.Store;
import io.cistern.datastream.source.ExternalSource;
import io.cistern.datastream.source.Source;
import io.cistern.datastream.source.Sources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Moves a datastream's points from MySQL and InfluxDB into a container. Each span is copied, then
 * compared point by point, and only when all agree is the definition switched, in one write.
 * Readers see the same points throughout. A run that was stopped goes on from what the container
 * holds, and the sources are never changed. Set the options, then {@link #run}. Not thread-safe.
 */
public final class Backfill {
  /** The default container is this followed by the id. Billing does not take it for a meter. */
  public static final String PREFIX = "DATASTREAM_";

  /**
   * One span that was moved.
   *
   * @param points how many it has, all of which were compared
   * @param copied how many of them this run wrote
   */
  public record Moved(TimeRange span, Source from, Source to, long points, long copied) {}

  /**
   * What a run did.
   *
   * @param remaining the spans that still need another server
   */
  public record Result(Datastream datastream, List<Moved> moved, List<SpanConfig> remaining) {}

  private final Store store;
  private final Sources sources;
  private final String id;
  private Optional<String> container = Optional.empty();
  private TimeRange range = TimeRange.ALL;
  private List<String> extraColumns = List.of();
  private boolean retire;
  private boolean replace;
  private LongConsumer progress = points -> {};

  Backfill(Store store, Sources sources, String id) {
    this.store = store;
    this.sources = sources;
    this.id = id;
  }

  public Backfill into(String name) {
    this.container = Optional.of(name);
    return this;
  }

  /** Moves only what lies in a range. */
  public Backfill within(TimeRange span) {
    this.range = span;
    return this;
  }

  /** Copies these columns too, besides the value, the text and those that formulas use. */
  public Backfill withColumns(List<String> columns) {
    this.extraColumns = List.copyOf(columns);
    return this;
  }

  /**
   * Whether to switch the future of a source too. Otherwise a span that has not ended is moved up
   * to its last point, and the source serves what arrives later.
   */
  public Backfill retire(boolean nothingMoreArrives) {
    this.retire = nothingMoreArrives;
    return this;
  }

  /** Whether a source's value supersedes a different one in the container, rather than fail. */
  public Backfill replace(boolean sourceWins) {
    this.replace = sourceWins;
    return this;
  }

  /** Reports the number of points in each batch that was read from a source. */
  public Backfill onProgress(LongConsumer listener) {
    this.progress = listener;
    return this;
  }

  public Result run() {
    Registry registry = new Registry(store, Optional.empty());
    Datastream stream = registry.require(id);
    if (stream.derivation().isPresent()) {
      throw new CisternException(
          "Cannot backfill " + stream.id() + ": it is derived, so backfill " + stream.inputs());
    }
    List<SpanConfig> configs = new ArrayList<>();
    List<Moved> moved = new ArrayList<>();
    try {
      for (SpanConfig config : stream.spans()) {
        Optional<Moved> move = move(stream, registry.annotationsOn(stream), config);
        move.ifPresent(moved::add);
        configs.addAll(move.map(done -> switched(config, done)).orElse(List.of(config)));
      }
    } catch (CisternException e) {
      throw Stitcher.naming("backfill", stream, e);
    }
    if (!moved.isEmpty()) {
      Datastream next = stream.withConfigs(configs);
      OptionalInt replaces = OptionalInt.of(stream.version());
      stream = next.withVersion(registry.streamTable.put(id, Definitions.toMap(next), 0, replaces));
    }
    return new Result(
        stream,
        moved,
        configs.stream().filter(c -> c.source() instanceof Source.External).toList());
  }

  private Optional<Moved> move(Datastream stream, List<Annotation> annotations, SpanConfig config) {
    TimeRange span = config.span().intersect(range);
    if (span.isEmpty() || !(config.source() instanceof Source.External external)) {
      return Optional.empty();
    }
    ExternalSource source = sources.open(external);
    source.checkOneSeries(config.span());
    List<String> columns = columns(annotations, config, source.columns());
    if (!retire && span.to().isAfter(store.timeOfDay())) {
      Optional<Batch> last = source.read(span, columns, Order.DESCENDING).first();
      if (last.isEmpty()) {
        return Optional.empty();
      }
      span = new TimeRange(span.from(), Nanos.toInstant(last.get().time(0) + 1));
    }
    source.checkNothingIsLeftBehind(span);
    String name = container.orElse(PREFIX + stream.id());
    SpanCopy copy = new SpanCopy(store, source, name, columns, replace, progress);
    long points = copy.run(span);
    Source target = new Source.Container(name, config.source().column());
    return Optional.of(new Moved(span, config.source(), target, points, copy.written()));
  }

  /** Annotations that are switched off count too, since they may be switched on again. */
  private List<String> columns(
      List<Annotation> annotations, SpanConfig config, Optional<Set<String>> known) {
    List<String> columns = new ArrayList<>(List.of(config.source().column()));
    Stream.concat(Stream.of(config.evaluate()), annotations.stream().map(Annotation::evaluate))
        .flatMap(Optional::stream)
        .flatMap(formula -> formula.names().stream())
        .filter(name -> !name.equals(Transform.VALUE))
        .filter(name -> known.map(all -> all.contains(name)).orElse(true))
        .forEach(columns::add);
    columns.addAll(extraColumns);
    Set<String> seen = new HashSet<>();
    columns.removeIf(name -> !seen.add(Names.fold(name)));
    return columns;
  }

  private static List<SpanConfig> switched(SpanConfig config, Moved moved) {
    return Stream.of(
            config.withSpan(new TimeRange(config.span().from(), moved.span.from())),
            config.withSpan(moved.span).withSource(moved.to),
            config.withSpan(new TimeRange(moved.span.to(), config.span().to())))
        .filter(part -> !part.span().isEmpty())
        .toList();
  }
}
