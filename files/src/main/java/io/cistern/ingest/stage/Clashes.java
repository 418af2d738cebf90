package io.cistern.ingest.stage;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import io.cistern.column.Nanos;
import io.cistern.container.Column;
import io.cistern.ingest.ImportOptions;
import io.cistern.table.FileFault;
import java.io.IOException;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks, before anything is stored, for rows that give one sensor different values at one instant.
 * A few are corrections. If there are many, or if another column tells them apart, the file has
 * been misunderstood: it has another time, more sensors or several channels.
 */
public final class Clashes {
  private static final int MANY = 3;
  private static final int MANY_PERCENT = 10;

  /** Where no column could tell rows apart, only their share matters, and this many show it. */
  private static final long SAMPLE_ROWS = 20_000;

  /**
   * The first clash of a file that has been misunderstood.
   *
   * @param separators the columns that tell most clashing rows apart
   */
  public record Clash(
      String sensor, Instant time, long line, long laterLine, List<Column> separators) {
    /** Returns the file's fault, given the ways to settle it other than keeping the last row. */
    public FileFault fault(String advice) {
      return new FileFault(
          "lines %d and %d give the sensor %s different values for %s, and one would replace the other. %sIf later rows correct earlier ones, pass [option keep-last]"
              .formatted(line, laterLine, FileFault.quote(sensor), time, advice));
    }
  }

  private final Stage stage;
  private final ImportOptions options;
  private final List<Column> columns;
  private final Set<Column> candidates;
  private final AtomicInteger nextPartition = new AtomicInteger();
  private final Multiset<Column> separated = HashMultiset.create();
  private @Nullable Clash first;
  private long rows;
  private long clashes;

  private Clashes(Stage stage, ImportOptions options, Predicate<Column> maySeparate) {
    this.stage = stage;
    this.options = options;
    this.columns = stage.columns().all();
    this.candidates = columns.stream().filter(maySeparate).collect(Collectors.toSet());
  }

  /**
   * Returns a clash, unless there are none or they pass as corrections.
   *
   * @param maySeparate whether a column could be a time, a sensor or a channel and not a value
   */
  public static Optional<Clash> find(
      Stage stage, ImportOptions options, Predicate<Column> maySeparate) throws IOException {
    if (options.keepLast()) {
      return Optional.empty();
    }
    Clashes search = new Clashes(stage, options, maySeparate);
    boolean small = search.candidates.isEmpty() || stage.rows() < SAMPLE_ROWS;
    new Workers().run(small ? 1 : options.threads(), search::searchPartitions);
    return search.verdict();
  }

  /**
   * Fails on many clashes, in a format that leaves no doubt about its times, sensors and channels.
   */
  public static void refuse(Stage stage, ImportOptions options) throws IOException {
    Optional<Clash> clash = find(stage, options, column -> false);
    if (clash.isPresent()) {
      throw clash.get().fault("");
    }
  }

  private synchronized Optional<Clash> verdict() {
    List<Column> separators =
        columns.stream().filter(column -> 2L * separated.count(column) > clashes).toList();
    boolean many = 2 * clashes > rows || (clashes >= MANY && 100 * clashes >= MANY_PERCENT * rows);
    return first == null || (separators.isEmpty() && !many)
        ? Optional.empty()
        : Optional.of(
            new Clash(first.sensor(), first.time(), first.line(), first.laterLine(), separators));
  }

  private synchronized boolean hasSeenEnough() {
    return candidates.isEmpty() && rows >= SAMPLE_ROWS;
  }

  private void searchPartitions() {
    long budget = StageWriter.budget(options.threads());
    int index;
    while (!hasSeenEnough() && (index = nextPartition.getAndIncrement()) < Stage.PARTITIONS) {
      Partition partition = new Partition();
      stage.read(
          index,
          (in, end, baseLine) -> {
            if (hasSeenEnough()) {
              in.skip(end - in.position());
            } else {
              partition.grouper.read(in, end, baseLine, budget, () -> partition.search(true));
            }
          });
      partition.search(false);
    }
  }

  /**
   * One partition's sensors. If their rows do not fit in memory they are searched a part at a time,
   * and a thinning sample of instants is carried over, which finds a second channel far below.
   */
  private final class Partition {
    private final SensorGrouper grouper = new SensorGrouper(columns, options.zone());
    private final Map<String, RowBuffer> carried = new HashMap<>();
    private int parts;

    void search(boolean more) {
      parts++;
      for (SensorRows sensor : grouper.sensors()) {
        RowBuffer part = sensor.take();
        int size = part.size();
        RowBuffer earlier = carried.remove(sensor.sensor());
        for (int row = 0; earlier != null && row < earlier.size(); row++) {
          part.addFrom(earlier, row, earlier.time(row));
        }
        BitSet replacing = new BitSet();
        part.forEachOverlap(
            (one, other) -> {
              replacing.set(other);
              compare(sensor.sensor(), part, one, other);
            });
        count(size);
        if (more) {
          carried.put(sensor.sensor(), sample(part, replacing));
        }
      }
      grouper.resetWords();
    }

    private RowBuffer sample(RowBuffer part, BitSet skipped) {
      RowBuffer kept = new RowBuffer(columns);
      int mask = 4 * Integer.highestOneBit(parts) - 1;
      for (int row = 0; row < part.size(); row++) {
        if (!skipped.get(row)
            && (Hashing.murmur3_32_fixed().hashLong(part.time(row)).asInt() & mask) == 0) {
          kept.addFrom(part, row, part.time(row));
        }
      }
      return kept;
    }
  }

  private synchronized void count(int more) {
    rows += more;
  }

  private synchronized void compare(String sensor, RowBuffer part, int one, int other) {
    List<Column> differences = part.differences(one, other);
    if (candidates.containsAll(differences)) {
      return;
    }
    clashes++;
    // Even a column of remarks tells a total from a reading.
    Stream.concat(
            differences.stream().filter(candidates::contains),
            part.totalLabels(one, other).stream())
        .distinct()
        .forEach(separated::add);
    long line = Math.min(part.line(one), part.line(other));
    long laterLine = Math.max(part.line(one), part.line(other));
    if (first == null || laterLine < first.laterLine()) {
      first = new Clash(sensor, Nanos.toInstant(part.time(one)), line, laterLine, List.of());
    }
  }
}
