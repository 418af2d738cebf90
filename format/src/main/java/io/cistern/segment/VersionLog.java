package io.cistern.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Every version of some readings, by time and then by arrival. A version holds only the values that
 * it changed, and one that changed nothing is not in the log: this is where repeats are dropped.
 */
public final class VersionLog {
  // Control characters keep these names apart from any that a user can give a column.
  static final String ARRIVAL = "\tarrival";
  static final String WRITER = "\twriter";

  /** The arrival and the writer come before the values. */
  static final int OWN_COLUMNS = 2;

  private final Batch versions;

  private VersionLog(Batch versions) {
    this.versions = versions;
  }

  /** Collects writes in the order in which they take effect. */
  public static final class Builder {
    private final Batch all = new Batch();
    private final BitSet alwaysWins = new BitSet();
    private final BitSet byArrival = new BitSet();

    public Builder(Map<String, ColumnType> columns) {
      all.addColumn(ARRIVAL, ColumnType.LONG);
      all.addColumn(WRITER, ColumnType.STRING);
      columns.forEach(all::addColumn);
    }

    /**
     * Adds one write, in any time order.
     *
     * @param wins whether a value that equals a superseded version counts as a new one
     */
    public Builder add(Batch readings, long arrival, String writer, boolean wins) {
      long[] arrivals = new long[readings.size()];
      Arrays.fill(arrivals, arrival);
      byte[][] writers = new byte[readings.size()][];
      Arrays.fill(writers, writer.getBytes(UTF_8));
      List<Vector> columns = new ArrayList<>();
      columns.add(Vector.ofWords(ARRIVAL, ColumnType.LONG, arrivals, new BitSet(0)));
      columns.add(Vector.ofBytes(WRITER, ColumnType.STRING, writers, new BitSet(0)));
      columns.addAll(readings.columns());
      append(readings.withColumns(columns), wins);
      return this;
    }

    void addVersions(Batch versions) {
      append(versions, true);
    }

    /**
     * Lets the rows that were added last take effect ahead of those added earlier that arrived
     * later. A retried write can land after its first attempt, and a correction of it, were packed.
     */
    void placeByArrival(int rows) {
      byArrival.set(all.size() - rows, all.size());
    }

    void addByArrival(VersionLog log) {
      addVersions(log.versions);
      placeByArrival(log.size());
    }

    private void append(Batch versions, boolean wins) {
      alwaysWins.set(all.size(), all.size() + versions.size(), wins);
      all.addAll(versions, 0, versions.size());
    }

    public VersionLog build() {
      if (all.isRising()) {
        return new VersionLog(all);
      }
      int[] order = effectOrder();
      Batch kept = all.select(new int[0]);
      boolean[] changed = new boolean[all.columns().size()];
      for (int i = 0, first = 0; i < order.length; i++) {
        int row = order[i];
        if (i == 0 || all.time(row) != all.time(order[i - 1])) {
          first = kept.size();
        }
        boolean isVersion = first == kept.size();
        for (int c = OWN_COLUMNS; c < changed.length; c++) {
          changed[c] = isNew(all.column(c), row, kept.column(c), first);
          isVersion |= changed[c];
        }
        if (isVersion) {
          kept.addTime(all.time(row));
          for (int c = 0; c < changed.length; c++) {
            if (c < OWN_COLUMNS || changed[c]) {
              kept.column(c).addFrom(all.column(c), row);
            } else {
              kept.column(c).addNull();
            }
          }
        }
      }
      return new VersionLog(kept);
    }

    /**
     * Returns the rows by time, and those of one instant in the order in which they take effect.
     */
    private int[] effectOrder() {
      int[] order = all.timeOrder();
      long[] arrivals = all.column(0).words();
      for (int i = 1; i < order.length; i++) {
        int row = order[i];
        int at = i;
        while (byArrival.get(row)
            && at > 0
            && all.time(order[at - 1]) == all.time(row)
            && arrivals[order[at - 1]] > arrivals[row]) {
          order[at] = order[at - 1];
          at--;
        }
        order[at] = row;
      }
      return order;
    }

    /** Compares a value with its instant's earlier versions, which start at {@code first}. */
    private boolean isNew(Vector values, int row, Vector earlier, int first) {
      if (values.isNull(row)) {
        return false;
      }
      for (int version = earlier.size() - 1; version >= first; version--) {
        if (values.same(row, earlier, version)) {
          return false;
        }
        if (alwaysWins.get(row) && !earlier.isNull(version)) {
          return true;
        }
      }
      return true;
    }
  }

  public int size() {
    return versions.size();
  }

  public long time(int version) {
    return versions.time(version);
  }

  /** Returns when a version arrived, in epoch milliseconds. */
  public long arrival(int version) {
    return versions.column(0).words()[version];
  }

  public String writer(int version) {
    return new String(versions.column(1).bytes(version), UTF_8);
  }

  /** Returns a row for each version, with the values that it changed and nulls for the rest. */
  public Batch changes() {
    return versions.withColumns(versions.columns().subList(OWN_COLUMNS, versions.columns().size()));
  }

  /** Returns the versions whose numbers pass the test. */
  public VersionLog filter(IntPredicate keep) {
    int[] chosen = IntStream.range(0, size()).filter(keep).toArray();
    return chosen.length == size() ? this : new VersionLog(versions.select(chosen));
  }

  /** Returns the versions of the instants from {@code from} up to, but without, {@code to}. */
  public VersionLog between(long from, long to) {
    return slice(versions.firstAtOrAfter(from), versions.firstAtOrAfter(to));
  }

  /** Returns the versions numbered from {@code from} up to, but without, {@code to}. */
  public VersionLog slice(int from, int to) {
    return new VersionLog(versions.slice(from, to));
  }

  /** Returns a row for each instant, with the latest value of each column. */
  public Batch current() {
    Batch changes = changes();
    if (changes.isRising()) {
      return changes;
    }
    Batch merged = changes.select(new int[0]);
    for (int first = 0, end = 0; first < size(); first = end) {
      while (end < size() && time(end) == time(first)) {
        end++;
      }
      merged.addTime(time(first));
      for (int c = 0; c < merged.columns().size(); c++) {
        int latest = end - 1;
        while (latest > first && changes.column(c).isNull(latest)) {
          latest--;
        }
        merged.column(c).addFrom(changes.column(c), latest);
      }
    }
    return merged;
  }

  /** Encodes what a reader needs, besides {@link #current()}, to get this log back. */
  public byte[] encodeHistory() {
    return Segment.encode(PackedHistory.of(versions));
  }
}
