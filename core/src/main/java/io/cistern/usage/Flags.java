package io.cistern.usage;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import io.cistern.column.Nanos;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Collects flags, and gives them in time order. */
final class Flags {
  private final List<Flag> flags = new ArrayList<>(0);

  void add(Flag.Kind kind, long from, long to, long count) {
    flags.add(
        new Flag(kind, Nanos.toInstant(from), Nanos.toInstant(to), Ints.saturatedCast(count)));
  }

  List<Flag> toList() {
    return flags.isEmpty()
        ? List.of()
        : ImmutableList.sortedCopyOf(Comparator.comparing(Flag::from), flags);
  }
}
