package io.cistern.usage;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import io.cistern.column.Nanos;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Collects flags. Past a limit each joins the last of its kind, so that a bill stays small. */
final class Flags {
  private static final int MAX_APART = 50;

  private final List<Flag> flags = new ArrayList<>(0);

  void add(Flag.Kind kind, long from, long to, long count) {
    Instant last = Nanos.toInstant(to);
    int same = flags.size() < MAX_APART ? -1 : flags.size() - 1;
    while (same >= 0 && flags.get(same).kind() != kind) {
      same--;
    }
    if (same < 0) {
      flags.add(new Flag(kind, Nanos.toInstant(from), last, Ints.saturatedCast(count)));
    } else {
      Flag old = flags.get(same);
      flags.set(same, new Flag(kind, old.from(), last, Ints.saturatedCast(old.count() + count)));
    }
  }

  List<Flag> toList() {
    return flags.isEmpty()
        ? List.of()
        : ImmutableList.sortedCopyOf(Comparator.comparing(Flag::from), flags);
  }
}
