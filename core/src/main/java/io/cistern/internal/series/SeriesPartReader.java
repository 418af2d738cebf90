package io.cistern.internal.series;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.column.CorruptDataException;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.RowSummary;
import io.cistern.segment.SegmentKey;
import io.cistern.segment.SegmentSummary;
import io.cistern.segment.StoredSegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One read of many series as {@link SeriesPart}s, each series together and oldest first. It can
 * look at the rows' keys first, and then fetches only the rows for which neither the summaries nor
 * the cache will do. Use it from one thread, and name no series twice.
 */
public final class SeriesPartReader {
  private static final int ROWS_AT_A_TIME = 4000;

  /**
   * A row whose keys were read, with the parts that stand for it, or none if it is to be fetched.
   */
  private record Judged(ReadPlan plan, byte[] key, Optional<List<SeriesPart>> parts) {}

  private final ManyReads reads;
  private final SegmentCache cache;
  private final Function<SeriesPart.Summarized, SummaryUse> use;
  private @Nullable ReadPlan projected;
  private @Nullable Projection projection;

  SeriesPartReader(
      ManyReads reads, SegmentCache cache, Function<SeriesPart.Summarized, SummaryUse> use) {
    this.reads = reads;
    this.cache = cache;
    this.use = use;
  }

  /** Fetches every row. A summary may still spare the decoding of its segment. */
  public Cursor<SeriesPart> all() {
    return reads.withMixed(reads.scan(RowSize.SEGMENTS, this::parts), this::decoded);
  }

  /** Fetches the rows that have no valid summaries, or a segment to decode that is not cached. */
  public Cursor<SeriesPart> bySummaries() {
    return reads.withMixed(judged().pages(ROWS_AT_A_TIME).flatMap(this::fetchRest), this::decoded);
  }

  /** Returns the share of the rows that {@link #bySummaries} would not fetch. */
  public double shareSpared() {
    return judged().map(row -> row.parts().isPresent()).toList().stream()
        .mapToInt(spared -> spared ? 1 : 0)
        .average()
        .orElse(1);
  }

  private Cursor<Judged> judged() {
    return reads.scan(
        RowSize.SEGMENTS.withoutValues(),
        (plan, row) -> Cursor.of(List.of(new Judged(plan, row.key(), judge(plan, row)))));
  }

  private Optional<List<SeriesPart>> judge(ReadPlan plan, StoredRow keys) {
    List<SegmentSummary> summaries = summaries(plan, keys).orElse(null);
    if (summaries == null) {
      return Optional.empty();
    }
    List<SeriesPart> parts = new ArrayList<>(summaries.size());
    for (SegmentSummary summary : summaries) {
      if (!answers(plan, keys.key(), summary, parts)) {
        return Optional.empty();
      }
    }
    return Optional.of(parts);
  }

  /**
   * Returns whether a summary or the cache will do for a segment, and adds what does, unless the
   * segment is to be skipped.
   */
  private boolean answers(
      ReadPlan plan, byte[] row, SegmentSummary summary, List<SeriesPart> parts) {
    var part = new SeriesPart.Summarized(plan.index(), summary, columnsOf(plan));
    SummaryUse verdict = use.apply(part);
    if (verdict == SummaryUse.SKIP) {
      return true;
    } else if (!plan.holds(summary.firstTime(), summary.lastTime())) {
      return false;
    } else if (verdict == SummaryUse.TAKE) {
      return parts.add(part);
    }
    SegmentCache.Entry cached = cache.find(row, summary.key());
    return cached != null
        && parts.add(
            new SeriesPart.Encoded(plan.index(), row, cached.segment(), part.columns(), cached));
  }

  private Optional<List<SegmentSummary>> summaries(ReadPlan plan, StoredRow keys) {
    RowSummary row = new RowSummary(plan.from(), plan.to(), plan.asOf());
    try {
      for (Cell cell : keys.cells()) {
        SegmentKey key = SegmentKey.parse(cell.qualifier());
        long arrival = reads.decoder().arrival(cell, key);
        if (arrival >= 0 && !row.add(key, arrival)) {
          return Optional.empty();
        }
      }
    } catch (CorruptDataException e) {
      // Decoding the row reports the damage.
      return Optional.empty();
    }
    return keys.cut() ? Optional.empty() : row.summaries();
  }

  /** A row that is fetched counts as it is then, whatever its keys were; it may even be gone. */
  private Cursor<SeriesPart> fetchRest(List<Judged> page) {
    List<RowRange> wanted = new ArrayList<>();
    for (Judged row : page) {
      if (row.parts().isEmpty()) {
        wanted.add(new RowRange(row.key(), RowRange.after(row.key())));
      }
    }
    Cursor<StoredRow> scan = reads.fetch(wanted, RowSize.SEGMENTS);
    PeekingIterator<StoredRow> fetched = Iterators.peekingIterator(scan);
    return Cursor.<Judged>of(page.iterator(), scan::close)
        .flatMap(
            row -> {
              if (row.parts().isPresent()) {
                return Cursor.of(row.parts().get());
              }
              return fetched.hasNext()
                      && Arrays.equals(Objects.requireNonNull(fetched.peek()).key(), row.key())
                  ? parts(row.plan(), Objects.requireNonNull(fetched.next()))
                  : Cursor.of(List.of());
            });
  }

  private Cursor<SeriesPart> parts(ReadPlan plan, StoredRow row) {
    if (RowSize.isLarge(row)) {
      return reads
          .slices()
          .ofRow(row.key(), plan.from(), plan.to(), Order.ASCENDING)
          .map(slice -> decoded(plan, slice));
    }
    Projection columns = columnsOf(plan);
    RowDecoder decoder = reads.decoder();
    var segments =
        RowDecoder.naming(row.key(), () -> decoder.open(row).meeting(plan.from(), plan.to()));
    List<StoredSegment> apart = segments.apart(plan.asOf());
    if (apart.isEmpty()
        || !plan.holds(
            apart.get(0).segment().firstTime(), apart.get(apart.size() - 1).segment().lastTime())) {
      var merged =
          decoder.read(row.key(), segments, columns.stored(), plan.from(), plan.to(), plan.asOf());
      return Cursor.of(List.of(new SeriesPart.Decoded(plan.index(), columns.show(merged))));
    }
    List<SeriesPart> parts = new ArrayList<>(apart.size());
    for (StoredSegment stored : apart) {
      SegmentSummary summary = stored.key().hasSummary() ? SegmentSummary.of(stored.key()) : null;
      if (summary == null || !answers(plan, row.key(), summary, parts)) {
        parts.add(new SeriesPart.Encoded(plan.index(), row.key(), stored.segment(), columns, null));
        if (summary != null) {
          cache.offer(row.key(), stored);
        }
      }
    }
    return Cursor.of(parts);
  }

  private SeriesPart decoded(ReadPlan plan, Slice slice) {
    Projection columns = columnsOf(plan);
    return new SeriesPart.Decoded(
        plan.index(), columns.show(slice.read(columns.stored(), plan.asOf())));
  }

  /** Most series have the columns of the one before. */
  private Projection columnsOf(ReadPlan plan) {
    if (projection == null
        || projected == null
        || !projected.series().schema().equals(plan.series().schema())
        || !projected.series().storedNames().equals(plan.series().storedNames())
        || !projected.read().columns().equals(plan.read().columns())) {
      projection = new Projection(plan.series(), plan.read().columns());
      projected = plan;
    }
    return projection;
  }
}
