package io.cistern.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Segments of the origin {@code live}, which hold the readings of many puts. Each reading has its
 * own arrival and writer, in two columns before its values, and counts as that put's would.
 */
public final class LiveSegments {
  /** Stands for the writer in the qualifier. */
  private static final String WRITER = "journal";

  /** Takes the cell of a live segment. */
  public interface Sink {
    void accept(byte[] qualifier, long arrival, byte[] value);
  }

  private LiveSegments() {}

  /** Returns the readings of one write, with its arrival and writer in their first two columns. */
  static Batch stamp(Batch readings, long arrival, String writer) {
    long[] arrivals = new long[readings.size()];
    Arrays.fill(arrivals, arrival);
    byte[][] writers = new byte[readings.size()][];
    Arrays.fill(writers, writer.getBytes(UTF_8));
    List<Vector> columns = new ArrayList<>();
    columns.add(Vector.ofWords(VersionLog.ARRIVAL, ColumnType.LONG, arrivals, new BitSet(0)));
    columns.add(Vector.ofBytes(VersionLog.WRITER, ColumnType.STRING, writers, new BitSet(0)));
    columns.addAll(readings.columns());
    return readings.withColumns(columns);
  }

  /** Returns the last arrival of stamped readings, which is the timestamp of their cell. */
  static long lastArrival(Batch stamped) {
    return Arrays.stream(stamped.column(0).words(), 0, stamped.size()).max().getAsLong();
  }

  /** Encodes stamped readings that are in time order. */
  static void encode(Batch stamped, Sink cells) {
    int rows = stamped.size();
    if (rows <= Segment.TARGET_ROWS) {
      byte[] segment = Segment.encode(stamped);
      if (segment.length <= Segment.TARGET_BYTES || rows == 1) {
        long arrival = lastArrival(stamped);
        SegmentKey key =
            new SegmentKey(SegmentKey.Origin.LIVE, WRITER, arrival).withSummary(summary(stamped));
        cells.accept(key.toQualifier(stamped.time(0)), arrival, segment);
        return;
      }
    }
    encode(stamped.slice(0, rows / 2), cells);
    encode(stamped.slice(rows / 2, rows), cells);
  }

  /**
   * Returns the summary of stamped readings. Even a few get one: they are the latest of their row,
   * and would otherwise make a query fetch all the rest.
   */
  private static String summary(Batch stamped) {
    List<Vector> columns = stamped.columns();
    return SegmentSummary.encode(
        stamped.withColumns(columns.subList(VersionLog.OWN_COLUMNS, columns.size())),
        /* longSums= */ true);
  }

  /** Decodes stamped readings with the given columns. */
  static Batch decode(Segment segment, Map<String, ColumnType> columns) {
    Map<String, ColumnType> stored = new LinkedHashMap<>();
    stored.put(VersionLog.ARRIVAL, ColumnType.LONG);
    stored.put(VersionLog.WRITER, ColumnType.STRING);
    stored.putAll(columns);
    return segment.decode(stored);
  }
}
