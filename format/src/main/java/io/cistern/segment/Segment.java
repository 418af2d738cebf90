package io.cistern.segment;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.CorruptDataException;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A batch of readings as one cell value. It describes itself, and each column decodes alone. Every
 * failure to read one is a {@link CorruptDataException}. Immutable.
 */
public final class Segment {
  /** The format version, which is the first byte. */
  public static final int VERSION = 1;

  /** The version of a segment with {@link Reverts}, which a reader of format 1 would get wrong. */
  static final int VERSION_WITH_REVERTS = 2;

  /** The most rows that the format allows. Writers stay far below it. */
  public static final int MAX_ROWS = 1 << 20;

  /** Where writers cut segments. A cell is read whole, even for the sake of one reading. */
  public static final int TARGET_BYTES = 64 * 1024;

  public static final int TARGET_ROWS = 16 * 1024;

  private final int version;
  private final int size;
  private final int rows;
  private final boolean rising;
  private final long firstTime;
  private final long lastTime;
  private final ByteSource body;

  private Segment(byte[] bytes, ByteSource in) {
    version = bytes[0];
    size = bytes.length;
    rows = in.getCount(MAX_ROWS);
    rising = in.getByte() != 0;
    firstTime = in.getSigned();
    lastTime = firstTime + in.getUnsigned();
    body = in;
    if (rows == 0) {
      throw in.corrupt("the segment has no rows");
    }
  }

  /** Encodes readings that are in time order. Columns of nothing but nulls are left out. */
  public static byte[] encode(Batch readings) {
    return encode(readings, VERSION);
  }

  /** Encodes the instants at which an import is taken back, as a batch without columns. */
  public static byte[] encodeReverts(Batch instants) {
    return encode(instants, VERSION_WITH_REVERTS);
  }

  static byte[] encode(Batch readings, int version) {
    int rows = readings.size();
    if (rows == 0 || rows > MAX_ROWS) {
      throw new IllegalArgumentException("Cannot make a segment of " + rows + " rows");
    }
    ByteSink out = new ByteSink(64 + 2 * rows);
    out.putByte(version);
    out.putUnsigned(rows);
    out.putByte(readings.isRising() ? 1 : 0);
    out.putSigned(readings.time(0));
    out.putUnsigned(readings.time(rows - 1) - readings.time(0));
    ByteSink block = new ByteSink(32 + rows);
    LongEncoder.encode(LongEncoder.stepsOf(readings.times(), rows), block);
    block.moveTo(out);
    for (Vector column : readings.columns()) {
      if (column.nullCount() < rows) {
        out.putText(column.name());
        out.putType(column.type());
        ColumnCodec.encode(column, block);
        block.moveTo(out);
      }
    }
    return Checksum.append(out);
  }

  /** Checks a segment and reads its header. The bytes are not copied. */
  public static Segment open(byte[] bytes) {
    int end = bytes.length - Checksum.BYTES;
    if (!Checksum.holds(bytes)) {
      throw new CorruptDataException("the segment is damaged: wrong checksum", Math.max(end, 0));
    }
    if (bytes[0] != VERSION && bytes[0] != VERSION_WITH_REVERTS) {
      throw new CorruptDataException(
          "upgrade Cistern: a newer one wrote this segment, in format " + (bytes[0] & 0xff), 0);
    }
    return new Segment(bytes, new ByteSource(bytes, 1, end));
  }

  /** Returns how many rows a segment claims to have, without checking it; 0 if it is unreadable. */
  public static int peekRows(byte[] bytes) {
    try {
      return bytes.length < 2 ? 0 : new ByteSource(bytes, 1, bytes.length).getCount(MAX_ROWS);
    } catch (CorruptDataException e) {
      return 0;
    }
  }

  public int rows() {
    return rows;
  }

  /** Returns the size of its cell's value. */
  public int bytes() {
    return size;
  }

  public long firstTime() {
    return firstTime;
  }

  public long lastTime() {
    return lastTime;
  }

  boolean hasReverts() {
    return version == VERSION_WITH_REVERTS;
  }

  /** Returns whether no instant comes twice. */
  boolean isRising() {
    return rising;
  }

  /** Returns the stored columns' names and types, in order. */
  public Map<String, ColumnType> columns() {
    Map<String, ColumnType> types = new LinkedHashMap<>();
    visitColumns((name, type, in) -> types.put(name, type));

    return types;
  }

  /** Decodes every column. */
  public Batch decode() {
    return decode(columns());
  }

  /** Decodes the given columns, in the given order. One that the segment lacks is all null. */
  public Batch decode(Map<String, ColumnType> wanted) {
    return decode(wanted, times());
  }

  /** Does the same for a caller that has the {@link #times()} already. */
  public Batch decode(Map<String, ColumnType> wanted, long[] times) {
    Map<String, Vector> found = new HashMap<>();
    visitColumns(
        (name, type, in) -> {
          ColumnType expected = wanted.get(name);
          if (expected == type) {
            found.put(name, ColumnCodec.decode(name, type, in, rows));
          } else if (expected != null) {
            throw in.corrupt("the column '" + name + "' holds " + type + ", not " + expected);
          }
        });
    List<Vector> columns = new ArrayList<>(wanted.size());
    wanted.forEach(
        (name, type) ->
            columns.add(found.computeIfAbsent(name, absent -> Vector.ofNulls(name, type, rows))));
    return new Batch(times, columns);
  }

  /** Decodes the times alone. */
  public long[] times() {
    ByteSource steps = body.copy().getBlock();
    long[] times = LongDecoder.decodeSteps(steps, rows, firstTime);
    if (times[rows - 1] != lastTime) {
      throw steps.corrupt("the times do not end where the header says");
    }
    return times;
  }

  /** Decodes a column as units, if it has no nulls and holds short decimals or whole numbers. */
  public Optional<DecimalColumn> decimals(String column, ColumnType expected) {
    @Nullable DecimalColumn[] found = new DecimalColumn[1];
    visitColumns(
        (name, type, in) -> {
          if (type == expected && name.equals(column)) {
            found[0] = ColumnCodec.decodeDecimals(type, in, rows);
          }
        });
    return Optional.ofNullable(found[0]);
  }

  /** Returns the time from each reading to the next if that is always the same, or else 0. */
  public long step() {
    long step = rows == 1 ? 0 : LongDecoder.constantOrZero(body.copy().getBlock());
    return step > 0 && firstTime + step * (rows - 1) == lastTime ? step : 0;
  }

  private interface ColumnVisitor {
    void visit(String name, ColumnType type, ByteSource values);
  }

  private void visitColumns(ColumnVisitor visitor) {
    ByteSource in = body.copy();
    in.getBlock();
    while (in.hasRemaining()) {
      visitor.visit(in.getText(), in.getType(), in.getBlock());
    }
  }
}
