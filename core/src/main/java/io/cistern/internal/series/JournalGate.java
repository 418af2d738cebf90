package io.cistern.internal.series;

import io.cistern.CisternException;
import io.cistern.UnavailableException;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.catalog.Definition.Journal;
import io.cistern.internal.storage.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets a write into the journal only if its feed is fast, and every reader of its series either
 * looks there or refuses them. A slow feed would have few readings of each series in a page, so the
 * journal would spare it nothing, and every read would pay for looking. Thread-safe.
 */
final class JournalGate {
  private static final Duration WINDOW = Duration.ofSeconds(10);
  private static final int MOST_MARKED_AT_ONCE = 20_000;

  private final Storage storage;
  private final Catalog catalog;
  private final double rowsPerWindow;

  /** Whether the table could not be made, as for want of the right to. */
  private volatile boolean refused;

  private long windowStart = System.nanoTime();
  private long rows;
  private boolean wasFast;
  private Set<String> unmarked = new HashSet<>();
  private long rowsKeptOut;
  private long rowsUnmarked;

  JournalGate(Storage storage, Catalog catalog, long rowsPerSecond) {
    this.storage = storage;
    this.catalog = catalog;
    this.rowsPerWindow = (double) rowsPerSecond * (double) WINDOW.toSeconds();
  }

  /**
   * Decides on a write.
   *
   * @param series those that it goes to, perhaps with repeats
   * @param written to how many rows
   */
  boolean admits(List<Definition> series, int written) {
    if (refused || !isFast(written)) {
      return false;
    }
    List<String> names = new ArrayList<>();
    for (Definition each : series) {
      if (each.journal() != Journal.USED) {
        names.add(each.name());
      }
    }
    if (names.isEmpty() && catalog.hasJournal()) {
      return true;
    }
    Set<String> due = dueForMarking(names, written);
    return due != null && announce() && mark(List.copyOf(due));
  }

  /** Counts a write, and returns whether those before it in this window or the last were many. */
  private synchronized boolean isFast(int written) {
    long age = System.nanoTime() - windowStart;
    if (age >= WINDOW.toNanos()) {
      wasFast = (double) rows >= rowsPerWindow && age < 2 * WINDOW.toNanos();
      windowStart += age;
      rows = 0;
    }
    boolean fast = wasFast || (double) rows >= rowsPerWindow;
    rows += written;
    return fast;
  }

  /**
   * Marking waits for a lease and empties every client's cache of definitions, so series are marked
   * together, once they have kept enough rows out of the journal to make up for that. A fleet that
   * is new as a whole need not wait so long: only until its series have come round again.
   */
  private synchronized @Nullable Set<String> dueForMarking(List<String> names, int keptOut) {
    unmarked.addAll(names);
    rowsKeptOut += keptOut;
    rowsUnmarked += Math.min(keptOut, names.size());
    boolean cameRound =
        (double) rowsUnmarked
            >= Math.max(2.0 * unmarked.size(), rowsPerWindow / (double) WINDOW.toSeconds());
    if (!cameRound
        && (double) rowsKeptOut < rowsPerWindow
        && unmarked.size() < MOST_MARKED_AT_ONCE) {
      return null;
    }
    Set<String> due = unmarked;
    unmarked = new HashSet<>();
    rowsKeptOut = 0;
    rowsUnmarked = 0;
    return due;
  }

  /** Two steps, so that every older reader refuses a series before any writer journals it. */
  private boolean mark(List<String> names) {
    List<String> announced =
        catalog.alterAll(names, series -> series.withJournal(Journal.ANNOUNCED)).stream()
            .map(Definition::name)
            .toList();
    // One that is unused again was dropped and made anew in between.
    UnaryOperator<Definition> use =
        series -> series.journal() == Journal.UNUSED ? series : series.withJournal(Journal.USED);
    return catalog.alterAll(announced, use).stream()
            .filter(series -> series.journal() == Journal.USED)
            .count()
        == names.size();
  }

  /** Another client's announcement may not have reached all yet, so each makes its own. */
  private boolean announce() {
    try {
      if (storage.describeTable(JournalTable.NAME).isEmpty() || !catalog.hasJournal()) {
        storage.createTable(JournalTable.SPEC);
      }
    } catch (UnavailableException e) {
      throw e;
    } catch (CisternException e) {
      refused = true;
      return false;
    }
    catalog.announceJournal();
    return true;
  }
}
