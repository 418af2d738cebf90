package io.cistern.datastream;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.column.Nanos;
import io.cistern.datastream.source.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One measurement at one site. Text that is not given is empty.
 *
 * @param version counts its changes from 1; 0 if it has not been stored
 * @param unit the unit of its points once each config's formula is applied
 * @param configs where its points live, unless it has a derivation
 */
public record Datastream(
    String id,
    int version,
    String description,
    String station,
    String quantity,
    String unit,
    Map<String, String> attributes,
    List<SpanConfig> configs,
    Optional<Derivation> derivation) {
  private static final char COLUMN_MARK = '#';

  public Datastream {
    attributes = ImmutableMap.copyOf(attributes);
    configs = List.copyOf(configs);
    String refusal = "Cannot define the datastream " + id + ": ";
    if (configs.isEmpty() == derivation.isEmpty()) {
      throw new CisternException(refusal + "it needs either 'configs' or 'derived'");
    }
    Set<Instant> starts = new HashSet<>();
    for (SpanConfig config : configs) {
      Instant start = config.span().from();
      if (!starts.add(start)) {
        throw new CisternException(
            refusal
                + (start.equals(Nanos.MIN)
                    ? "two configs have no begins_at"
                    : "two configs begin at " + start));
      }
    }
  }

  /**
   * Returns the id of the datastream that every column of a time series is, without a definition.
   */
  public static String idOf(String container, String column) {
    return container + COLUMN_MARK + column;
  }

  /** Returns the datastream behind an id from {@link #idOf}, if it is one. */
  static Optional<Datastream> ofColumn(String id) {
    int mark = id.indexOf(COLUMN_MARK);
    if (mark < 0) {
      return Optional.empty();
    }
    Source source = new Source.Container(id.substring(0, mark), id.substring(mark + 1));
    List<SpanConfig> configs = List.of(SpanConfig.of(TimeRange.ALL, source));
    return Optional.of(new Datastream(id, 0, "", "", "", "", Map.of(), configs, Optional.empty()));
  }

  /**
   * Returns the configs as they serve: in time order and without overlap. The later start wins for
   * its span, and an outer config resumes after it.
   */
  public List<SpanConfig> spans() {
    RangeMap<Instant, SpanConfig> served = TreeRangeMap.create();
    configs.stream()
        .sorted(Comparator.comparing(config -> config.span().from()))
        .forEach(c -> served.put(Range.closedOpen(c.span().from(), c.span().to()), c));
    List<SpanConfig> spans = new ArrayList<>();
    served
        .asMapOfRanges()
        .forEach(
            (span, config) ->
                spans.add(
                    config.withSpan(new TimeRange(span.lowerEndpoint(), span.upperEndpoint()))));
    return spans;
  }

  /** Returns the ids of the datastreams that it is derived from. */
  public List<String> inputs() {
    return derivation.map(Derivation::inputs).orElse(List.of());
  }

  public Datastream withConfigs(List<SpanConfig> others) {
    return new Datastream(
        id, version, description, station, quantity, unit, attributes, others, derivation);
  }

  Datastream withVersion(int number) {
    return new Datastream(
        id, number, description, station, quantity, unit, attributes, configs, derivation);
  }
}
