package io.cistern.query;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Range;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.internal.mapping.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The parts of a key or an index that conditions leave to be read, in order and without overlap.
 *
 * @param fixed how many leading columns have only single values
 * @param narrowed how many leading columns are narrowed at all: as many, or one more
 */
record KeyRanges(List<KeyRange> ranges, int fixed, int narrowed) {
  /** Past this many combinations, further columns are left to the filter. */
  private static final int MAX_COMBINATIONS = 10_000;

  /** Combines the values that are allowed in each column of a key, in the key's order. */
  static KeyRanges of(List<Set<Range<Allowed.Scalar>>> columns) {
    List<List<Object>> prefixes = List.of(List.of());
    for (int i = 0; i < columns.size(); i++) {
      Set<Range<Allowed.Scalar>> values = columns.get(i);
      boolean tooMany = i > 0 && (long) prefixes.size() * values.size() > MAX_COMBINATIONS;
      if (tooMany || values.equals(Set.of(Range.<Allowed.Scalar>all()))) {
        return new KeyRanges(equalTo(prefixes), i, i);
      }
      List<KeyRange> ranges = new ArrayList<>();
      List<List<Object>> longer = new ArrayList<>();
      for (List<Object> prefix : prefixes) {
        for (Range<Allowed.Scalar> range : values) {
          ranges.add(within(prefix, range));
          if (isSingle(range)) {
            longer.add(append(prefix, range.lowerEndpoint()));
          }
        }
      }
      if (longer.size() < ranges.size()) {
        return new KeyRanges(ranges, i, i + 1);
      }
      prefixes = longer;
    }
    return new KeyRanges(equalTo(prefixes), columns.size(), columns.size());
  }

  /** Returns a guess at how selective this is: a single value counts twice what a range does. */
  int score() {
    return ranges.isEmpty() ? Integer.MAX_VALUE : fixed + narrowed;
  }

  /** Returns the keys, if every column is fixed. */
  List<Object> keys() {
    return ranges.stream()
        .map(range -> ((KeyRange.Between) range).from().orElseThrow().key())
        .toList();
  }

  String describe() {
    if (ranges.size() != 1 || !(ranges.get(0) instanceof KeyRange.Between range)) {
      return ranges.size() + (fixed == narrowed ? " values" : " ranges");
    }
    return fixed == narrowed
        ? range.from().map(KeyRanges::show).orElse("all")
        : range.from().map(from -> (from.included() ? "[" : "(") + show(from)).orElse("(...")
            + ", "
            + range.to().map(to -> show(to) + (to.included() ? "]" : ")")).orElse("...)");
  }

  private static String show(KeyRange.Bound bound) {
    return bound.key() instanceof Key key
        ? key.parts().stream().map(Values::show).collect(Collectors.joining(" / "))
        : Values.show(bound.key());
  }

  private static boolean isSingle(Range<Allowed.Scalar> range) {
    return range.hasLowerBound() && range.equals(Range.singleton(range.lowerEndpoint()));
  }

  private static List<KeyRange> equalTo(List<List<Object>> prefixes) {
    return prefixes.stream().map(prefix -> within(prefix, Range.all())).toList();
  }

  private static KeyRange within(List<Object> prefix, Range<Allowed.Scalar> range) {
    return new KeyRange.Between(
        range.hasLowerBound()
            ? bound(append(prefix, range.lowerEndpoint()), range.lowerBoundType())
            : bound(prefix, BoundType.CLOSED),
        range.hasUpperBound()
            ? bound(append(prefix, range.upperEndpoint()), range.upperBoundType())
            : bound(prefix, BoundType.CLOSED));
  }

  private static Optional<KeyRange.Bound> bound(List<Object> parts, BoundType type) {
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new KeyRange.Bound(
                parts.size() == 1 ? parts.get(0) : new Key(parts), type == BoundType.CLOSED));
  }

  private static List<Object> append(List<Object> prefix, Allowed.Scalar last) {
    return ImmutableList.builder().addAll(prefix).add(last.value()).build();
  }
}
