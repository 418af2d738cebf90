package io.cistern.segment;

import io.cistern.column.Batch;
import io.cistern.column.CorruptDataException;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a segment holds, in brief. It is part of the segment's qualifier, so it is written, replaced
 * and deleted with the segment, and a scan of keys alone finds it. Only a segment in which no
 * instant comes twice, and that has no reverts, has one. Immutable.
 */
public final class SegmentSummary {
  /** Fewer readings than this are as quick to decode as a summary, and hardly larger. */
  public static final int LEAST_ROWS = 64;

  private static final int VERSION = 1;

  /** The version of a summary with a {@link ColumnSummary#longSum}. */
  private static final int VERSION_WITH_LONG_SUMS = 2;

  /** HBase copies a cell's key as it scans, so over a hundred columns go without a summary. */
  private static final int MOST_BYTES = 3072;

  private final SegmentKey key;
  private final int rows;
  private final long firstTime;
  private final long lastTime;
  private final List<String> names = new ArrayList<>(2);
  private final List<ColumnSummary> columns = new ArrayList<>(2);

  private SegmentSummary(SegmentKey key, ByteSource in) {
    this.key = key;
    rows = in.getCount(Segment.MAX_ROWS);
    firstTime = in.getSigned();
    lastTime = firstTime + in.getUnsigned();
    while (in.hasRemaining()) {
      names.add(in.getText());
      columns.add(new ColumnSummary(in.getType(), in, rows, firstTime, lastTime));
    }
  }

  /** Returns the summary of a segment of these readings as text, which is empty if it gets none. */
  public static String encode(Batch readings) {
    return readings.size() < LEAST_ROWS ? "" : encode(readings, true);
  }

  /** Does the same however few they are. */
  static String encode(Batch readings, boolean longSums) {
    int rows = readings.size();
    if (!readings.isRising()) {
      return "";
    }
    long first = readings.time(0);
    long last = readings.time(rows - 1);
    Map<Vector, ColumnSummary> columns = new LinkedHashMap<>();
    int version = VERSION;
    for (Vector column : readings.columns()) {
      if (column.nullCount() < rows) {
        ColumnSummary summary = new ColumnSummary(readings, column, longSums);
        columns.put(column, summary);
        version = summary.longSum() == null ? version : VERSION_WITH_LONG_SUMS;
      }
    }
    ByteSink out = new ByteSink(128);
    out.putByte(version);
    out.putUnsigned(rows);
    out.putSigned(first);
    out.putUnsigned(last - first);
    columns.forEach(
        (column, summary) -> {
          out.putText(column.name());
          out.putType(column.type());
          summary.write(out, rows, first, last);
        });
    return out.size() > MOST_BYTES
        ? ""
        : Base64.getUrlEncoder().withoutPadding().encodeToString(Checksum.append(out));
  }

  /**
   * Returns the summary in a segment's key. One that is damaged, or of a later version, counts as
   * none, since the segment itself holds the same facts.
   */
  public static @Nullable SegmentSummary of(SegmentKey key) {
    byte[] bytes = checked(key);
    try {
      return bytes == null || !isKnown(bytes[0])
          ? null
          : new SegmentSummary(key, new ByteSource(bytes, 1, bytes.length - Checksum.BYTES));
    } catch (CorruptDataException e) {
      return null;
    }
  }

  /** Returns whether a segment's summary is damaged, or says other than the segment holds. */
  public static boolean contradicts(StoredSegment stored) {
    String text = stored.key().summary();
    if (text.isEmpty()) {
      return false;
    }
    byte[] bytes = checked(stored.key());
    Segment segment = stored.segment();
    return bytes == null
        || (isKnown(bytes[0])
            && (segment.hasReverts()
                || !text.equals(encode(segment.decode(stored.columns()), bytes[0] != VERSION))));
  }

  private static boolean isKnown(int version) {
    return version == VERSION || version == VERSION_WITH_LONG_SUMS;
  }

  private static byte @Nullable [] checked(SegmentKey key) {
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(key.summary());
      return Checksum.holds(bytes) ? bytes : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** Returns the key that it was read from. */
  public SegmentKey key() {
    return key;
  }

  public int rows() {
    return rows;
  }

  public long firstTime() {
    return firstTime;
  }

  public long lastTime() {
    return lastTime;
  }

  /** Returns the column with this stored name, unless it has nothing but nulls. */
  public @Nullable ColumnSummary column(String name) {
    int index = names.indexOf(name);
    return index < 0 ? null : columns.get(index);
  }
}
