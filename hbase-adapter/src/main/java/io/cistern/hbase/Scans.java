package io.cistern.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.cistern.Order;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Turns the port's scans into HBase's. */
final class Scans {
  /** The filter travels to every region that the scan crosses, so its size is bounded. */
  private static final int RANGES_PER_SCAN = 10_000;

  private Scans() {}

  /**
   * Returns the ranges in the scan's order, disjoint, grouped into one HBase scan each. No group
   * reaches into a second region.
   *
   * @param lastKey the last row that was read already, if any
   */
  static List<List<RowRange>> groups(
      RowScan scan, byte @Nullable [] lastKey, NavigableSet<byte[]> regionStarts) {
    boolean ascending = scan.order() == Order.ASCENDING;
    byte[] from = lastKey != null && ascending ? RowRange.after(lastKey) : new byte[0];
    byte[] to = lastKey != null && !ascending ? lastKey : new byte[0];
    List<List<RowRange>> groups = new ArrayList<>();
    List<RowRange> group = new ArrayList<>();
    byte[] regionEnd = null;
    for (RowRange range : merge(scan.ranges())) {
      byte[] start = Arrays.compareUnsigned(range.start(), from) < 0 ? from : range.start();
      RowRange rest =
          new RowRange(start, to.length > 0 && endsAfter(range, to) ? to : range.stop());
      while (endsAfter(rest, rest.start())) {
        byte[] end = regionStarts.higher(rest.start());
        // Backwards, HBase seeks for every row anyway, so a skip-scan would gain little.
        if (groups.isEmpty()
            || !ascending
            || group.size() == RANGES_PER_SCAN
            || !Arrays.equals(end, regionEnd)) {
          group = new ArrayList<>();
          groups.add(group);
          regionEnd = end;
        }
        if (end == null || !endsAfter(rest, end)) {
          group.add(rest);
          break;
        }
        group.add(new RowRange(rest.start(), end));
        rest = new RowRange(end, rest.stop());
      }
    }
    return ascending ? groups : Lists.reverse(groups);
  }

  static Scan of(List<RowRange> ranges, RowScan request) throws IOException {
    CellQuery query = request.cells();
    byte[] start = ranges.get(0).start();
    byte[] stop = ranges.get(ranges.size() - 1).stop();
    Scan scan =
        new Scan().readVersions(query.versions()).setTimeRange(query.since(), timeLimit(query));
    scan.setScanMetricsEnabled(true).setAsyncPrefetch(false).setAllowPartialResults(true);
    if (request.order() == Order.ASCENDING) {
      scan.withStartRow(start).withStopRow(stop);
    } else {
      scan.setReversed(true).withStartRow(stop, stop.length == 0).withStopRow(start, true);
    }
    query.families().forEach(family -> scan.addFamily(family.getBytes(UTF_8)));
    scan.setCaching(Math.min(request.pageRows(), request.limit()));
    if (request.limit() < Integer.MAX_VALUE) {
      scan.setLimit(request.limit());
    }
    filter(query, ranges.size() > 1 ? List.of(skipFilter(ranges)) : List.of())
        .ifPresent(scan::setFilter);
    return scan;
  }

  /** Returns the filter for a query's cells, behind the given ones for its rows. */
  static Optional<Filter> filter(CellQuery query, List<Filter> rowFilters) {
    List<Filter> filters = new ArrayList<>(rowFilters);
    if (!query.prefixes().isEmpty()) {
      filters.add(
          new MultipleColumnPrefixFilter(
              query.prefixes().stream().distinct().map(Bytes::toBytes).toArray(byte[][]::new)));
    }
    if (query.maxBytes() == 0) {
      filters.add(new FirstKeyOnlyFilter());
    }
    if (query.keysOnly()) {
      filters.add(new KeyOnlyFilter());
    }
    return filters.size() > 1 ? Optional.of(new FilterList(filters)) : filters.stream().findFirst();
  }

  /** Returns the first timestamp that a query does not read. */
  static long timeLimit(CellQuery query) {
    return query.asOf() == Long.MAX_VALUE ? Long.MAX_VALUE : Math.max(0, query.asOf() + 1);
  }

  private static Filter skipFilter(List<RowRange> ranges) {
    List<MultiRowRangeFilter.RowRange> wanted = new ArrayList<>(ranges.size());
    for (RowRange range : ranges) {
      wanted.add(new MultiRowRangeFilter.RowRange(range.start(), true, range.stop(), false));
    }
    return new MultiRowRangeFilter(wanted);
  }

  private static List<RowRange> merge(List<RowRange> ranges) {
    List<RowRange> sorted = new ArrayList<>(ranges);
    sorted.removeIf(range -> !endsAfter(range, range.start()));
    sorted.sort(Comparator.comparing(RowRange::start, Arrays::compareUnsigned));
    List<RowRange> merged = new ArrayList<>(sorted.size());
    for (RowRange range : sorted) {
      RowRange last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last == null || !(endsAfter(last, range.start()) || touches(last, range))) {
        merged.add(range);
      } else if (last.stop().length > 0 && endsAfter(range, last.stop())) {
        merged.set(merged.size() - 1, new RowRange(last.start(), range.stop()));
      }
    }
    return merged;
  }

  private static boolean endsAfter(RowRange range, byte[] key) {
    return range.stop().length == 0 || Arrays.compareUnsigned(range.stop(), key) > 0;
  }

  private static boolean touches(RowRange earlier, RowRange later) {
    return Arrays.equals(earlier.stop(), later.start());
  }
}
