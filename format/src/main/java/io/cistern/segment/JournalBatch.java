package io.cistern.segment;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.CorruptDataException;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Readings of many stored rows that have the same columns, as one cell of the journal: the key of
 * each reading's row, and a segment whose times only count the readings.
 *
 * <p>A key is stored as what sets it apart from the one before, such as the 3 of {@code
 * READING_m43#2026-03} after {@code READING_m42#2026-03}.
 */
public final class JournalBatch {
  private static final int VERSION = 1;
  private static final String TIME = "\ttime";

  private final List<byte[]> keys;
  private final Batch readings;

  /** Wraps readings, in any order of time, and the key of each one's row. */
  public JournalBatch(List<byte[]> keys, Batch readings) {
    this.keys = keys;
    this.readings = readings;
  }

  /** Decodes a cell, or fails with {@link CorruptDataException}. */
  static JournalBatch decode(byte[] cell) {
    ByteSource in = open(cell);
    List<Vector> columns = segmentOf(in).decode().columns();
    if (columns.isEmpty() || !columns.get(0).name().equals(TIME)) {
      throw in.corrupt("the batch has no times");
    }
    long[] times = Arrays.copyOf(columns.get(0).words(), columns.get(0).size());
    return new JournalBatch(
        decodeKeys(in, times.length), new Batch(times, columns.subList(1, columns.size())));
  }

  /** Checks a cell, and returns about how many values it takes in memory once it is decoded. */
  public static long weigh(byte[] cell) {
    Segment segment = segmentOf(open(cell));
    return (long) segment.rows() * (segment.columns().size() + 1) + cell.length / Long.BYTES;
  }

  public byte[] encode() {
    int rows = readings.size();
    List<Vector> columns = new ArrayList<>();
    long[] times = Arrays.copyOf(readings.times(), rows);
    columns.add(Vector.ofWords(TIME, ColumnType.LONG, times, new BitSet(0)));
    columns.addAll(readings.columns());
    long[] numbers = new long[rows];
    Arrays.setAll(numbers, row -> row);
    byte[] segment = Segment.encode(new Batch(numbers, columns));
    ByteSink out = new ByteSink(segment.length + 5 * rows + 64);
    out.putByte(VERSION);
    out.putBlock(segment, segment.length);
    byte[] before = {};
    for (byte[] key : keys) {
      encodeKey(key, before, out);
      before = key;
    }
    return Checksum.append(out);
  }

  public List<byte[]> keys() {
    return keys;
  }

  public Batch readings() {
    return readings;
  }

  private static ByteSource open(byte[] cell) {
    int end = cell.length - Checksum.BYTES;
    if (!Checksum.holds(cell)) {
      throw new CorruptDataException("the batch is damaged: wrong checksum", Math.max(end, 0));
    }
    if (cell[0] != VERSION) {
      throw new CorruptDataException(
          "upgrade Cistern: a newer one wrote this batch, in format " + (cell[0] & 0xff), 0);
    }
    return new ByteSource(cell, 1, end);
  }

  private static Segment segmentOf(ByteSource in) {
    return Segment.open(in.getBytes(in.getUnsigned()));
  }

  private static void encodeKey(byte[] key, byte[] before, ByteSink out) {
    int most = Math.min(key.length, before.length);
    int head = 0;
    while (head < most && key[head] == before[head]) {
      head++;
    }
    int tail = 0;
    while (head + tail < most && key[key.length - 1 - tail] == before[before.length - 1 - tail]) {
      tail++;
    }
    out.putUnsigned(head);
    out.putUnsigned(tail);
    out.putBlock(Arrays.copyOfRange(key, head, key.length - tail), key.length - head - tail);
  }

  private static List<byte[]> decodeKeys(ByteSource in, int count) {
    List<byte[]> keys = new ArrayList<>(count);
    byte[] before = {};
    while (keys.size() < count) {
      int head = in.getCount(before.length);
      int tail = in.getCount(before.length - head);
      byte[] middle = in.getBytes(in.getUnsigned());
      byte[] key = Arrays.copyOf(before, head + middle.length + tail);
      System.arraycopy(middle, 0, key, head, middle.length);
      System.arraycopy(before, before.length - tail, key, key.length - tail, tail);
      keys.add(key);
      before = key;
    }
    return keys;
  }
}
