package io.cistern.datastream;

import com.google.common.collect.Comparators;
import io.cistern.TimeRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A span in which one config, or the derivation, and one set of annotations apply.
 *
 * @param config empty for a derived datastream
 * @param annotations in the order in which they were made
 */
record Piece(TimeRange span, Optional<SpanConfig> config, List<Annotation> annotations) {
  /** Cuts a range at every seam and at both ends of every annotation, in time order. */
  static List<Piece> cut(Datastream stream, List<Annotation> annotations, TimeRange range) {
    TreeMap<Instant, List<Integer>> edges = new TreeMap<>();
    for (int i = 0; i < annotations.size(); i++) {
      TimeRange span = annotations.get(i).span().intersect(range);
      if (!span.isEmpty()) {
        edges.computeIfAbsent(span.from(), time -> new ArrayList<>()).add(i);
        edges.computeIfAbsent(span.to(), time -> new ArrayList<>()).add(i);
      }
    }
    List<Optional<SpanConfig>> configs =
        stream.derivation().isPresent()
            ? List.of(Optional.empty())
            : stream.spans().stream().map(Optional::of).toList();
    Set<Integer> active = new TreeSet<>();
    List<Piece> pieces = new ArrayList<>();
    for (Optional<SpanConfig> config : configs) {
      TimeRange span = config.map(SpanConfig::span).orElse(TimeRange.ALL).intersect(range);
      Instant from = span.from();
      while (from.isBefore(span.to())) {
        while (!edges.isEmpty() && !edges.firstKey().isAfter(from)) {
          for (Integer index : edges.pollFirstEntry().getValue()) {
            if (!active.remove(index)) {
              active.add(index);
            }
          }
        }
        Instant to = edges.isEmpty() ? span.to() : Comparators.min(edges.firstKey(), span.to());
        List<Annotation> here = active.stream().map(annotations::get).toList();
        pieces.add(new Piece(new TimeRange(from, to), config, here));
        from = to;
      }
    }
    return pieces;
  }

  boolean isExcluded() {
    return annotations.stream().anyMatch(Annotation::exclude);
  }
}
