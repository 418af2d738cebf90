package io.cistern.usage;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import io.cistern.column.Nanos;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What the checks of one meter have found so far. */
final class Findings {
  private final List<Flag> flags = new ArrayList<>(0);
  private Optional<Hold> hold = Optional.empty();
  private Reach earlier = Reach.NONE;
  private Reach later = Reach.NONE;

  void flag(Flag.Kind kind, long from, long to, long count) {
    flags.add(
        new Flag(kind, Nanos.toInstant(from), Nanos.toInstant(to), Ints.saturatedCast(count)));
  }

  /** Flags each run of marked readings that reaches into the times from one to another. */
  void flagRuns(Flag.Kind kind, Reads reads, BitSet marked, long from, long to) {
    for (int i = marked.nextSetBit(0); i >= 0; i = marked.nextSetBit(marked.nextClearBit(i))) {
      int after = marked.nextClearBit(i);
      if (reads.times[after - 1] >= from && reads.times[i] < to) {
        flag(kind, reads.times[i], reads.times[after - 1], after - i);
      }
    }
  }

  /** Holds the meter. The first cause is the one reported, so check for the deepest first. */
  void hold(Hold cause) {
    hold = hold.or(() -> Optional.of(cause));
  }

  /** Notes that readings this far before the span could change the outcome. */
  void wantEarlier(Reach reach) {
    earlier = Comparators.max(earlier, reach);
  }

  /** Notes that readings this far after the span could change the outcome. */
  void wantLater(Reach reach) {
    later = Comparators.max(later, reach);
  }

  Optional<Hold> hold() {
    return hold;
  }

  Reach earlier() {
    return earlier;
  }

  Reach later() {
    return later;
  }

  /** Returns the flags in time order. */
  List<Flag> flags() {
    return flags.isEmpty()
        ? List.of()
        : ImmutableList.sortedCopyOf(Comparator.comparing(Flag::from), flags);
  }
}
