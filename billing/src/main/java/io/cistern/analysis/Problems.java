package io.cistern.analysis;

import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Counts the meters that a report could not fully use, and keeps the first few reasons. */
public final class Problems implements Consumer<String> {
  private static final int MOST_KEPT = 5;

  private final SortedSet<String> first = new TreeSet<>();
  private long count;

  @Override
  public void accept(String problem) {
    add(1, List.of(problem));
  }

  /** Adds what another collected. */
  public void add(long more, Collection<String> reasons) {
    count += more;
    first.addAll(reasons);
    while (first.size() > MOST_KEPT) {
      first.remove(first.last());
    }
  }

  public long count() {
    return count;
  }

  public List<String> first() {
    return List.copyOf(first);
  }
}
