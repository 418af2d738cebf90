package io.cistern.ingest.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.table.ByteSearch;
import io.cistern.table.NumberScanner;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows parsed from one block of a file, packed into partitions by the hash of their sensor.
 * Every format writes its readings here: {@link #begin}, a value for each column that has one, and
 * {@link #end}. Use it from one thread.
 *
 * <p>In a partition, a row is its flags with its line, its sensor if that changed, its time, and
 * its values, each after a tag of its column and form. Lines and times count from the row before.
 */
public final class ParsedBlock {
  static final int NEW_SENSOR = 1;
  static final int REPEATED_HOUR = 2;
  static final int FRACTION = 4;
  static final int FLAG_BITS = 3;

  static final int END = 0;
  static final int WORD = 1;
  static final int THOUSANDTHS = 2;
  static final int BYTES = 3;
  static final int FORM_BITS = 2;

  /** Room for a row's start without its sensor, or for a value, and for the row's end. */
  private static final int ROW_ROOM = 5 * StageOutput.MAX_VARINT;

  /** A partition's bytes, and what its next row counts from. */
  private static final class Partition extends StageOutput {
    int hash;
    int sensorAt;
    int sensorEnd;
    long line;
    long seconds;

    boolean endsWith(byte[] sensor, int from, int to) {
      return sensorEnd - sensorAt == to - from
          && ByteSearch.same(bytes(), sensorAt, sensor, from, to - from);
    }
  }

  private final Partition[] partitions;
  private final StageOutput rejections = new StageOutput();

  // The row that has been begun. It joins its partition when it ends.
  private int index;
  private int position;
  private int sensorAt;
  private int sensorEnd;
  private long line;
  private long seconds;

  private long rows;
  private long lastLine;
  private long size;

  /** Creates a block. The number of partitions is a power of two. */
  public ParsedBlock(int partitionCount) {
    partitions = new Partition[partitionCount];
    Arrays.setAll(partitions, i -> new Partition());
  }

  /** Starts a reading of a sensor whose id has been checked, at the time that was just placed. */
  public void begin(byte[] sensor, int from, int to, UtcResolver time, long newLine) {
    int hash = SensorIds.foldedHash(sensor, from, to);
    index = hash & (partitions.length - 1);
    Partition partition = partitions[index];
    boolean same = partition.hash == hash && partition.endsWith(sensor, from, to);
    partition.hash = hash;
    int at = partition.length();
    byte[] bytes = partition.roomAt(at, ROW_ROOM + to - from);
    int flags =
        (same ? 0 : NEW_SENSOR)
            | (time.isRepeated() ? REPEATED_HOUR : 0)
            | (time.nanos() == 0 ? 0 : FRACTION);
    at = StageOutput.varint(bytes, at, (newLine - partition.line) << FLAG_BITS | flags);
    if (same) {
      sensorAt = partition.sensorAt;
      sensorEnd = partition.sensorEnd;
    } else {
      at = StageOutput.varint(bytes, at, to - from);
      sensorAt = at;
      at = StageOutput.copy(sensor, from, to, bytes, at);
      sensorEnd = at;
    }
    long step = time.seconds() - partition.seconds;
    at = StageOutput.varint(bytes, at, (step << 1) ^ (step >> 63));
    if (time.nanos() != 0) {
      StageOutput.INTS.set(bytes, at, time.nanos());
      at += Integer.BYTES;
    }
    position = at;
    line = newLine;
    seconds = time.seconds();
  }

  /** Adds the number that a scanner has just read. */
  public void addNumber(int column, NumberScanner number) {
    if (number.thousandths() == NumberScanner.NO_THOUSANDTHS) {
      addWord(column, Double.doubleToRawLongBits(number.value()));
    } else {
      add(column << FORM_BITS | THOUSANDTHS, number.thousandths(), Integer.BYTES);
    }
  }

  /** Adds a value in the form that a {@code Vector} holds it in. */
  public void addWord(int column, long word) {
    add(column << FORM_BITS | WORD, word, Long.BYTES);
  }

  private void add(int tag, long word, int width) {
    byte[] bytes = partitions[index].roomAt(position, ROW_ROOM);
    int at = StageOutput.varint(bytes, position, tag);
    StageOutput.WORDS.set(bytes, at, word);
    position = at + width;
  }

  /** Adds a value in the form that a {@code Vector} holds it in. */
  public void addBytes(int column, byte[] value, int from, int to) {
    byte[] bytes = partitions[index].roomAt(position, ROW_ROOM + to - from);
    int at = StageOutput.varint(bytes, position, column << FORM_BITS | BYTES);
    position = StageOutput.copy(value, from, to, bytes, StageOutput.varint(bytes, at, to - from));
  }

  public void addText(int column, String text) {
    byte[] value = text.getBytes(UTF_8);
    addBytes(column, value, 0, value.length);
  }

  /** Finishes the reading. */
  public void end() {
    Partition partition = partitions[index];
    partition.bytes()[position] = END;
    size += position + 1 - partition.length();
    partition.setLength(position + 1);
    partition.sensorAt = sensorAt;
    partition.sensorEnd = sensorEnd;
    partition.line = line;
    partition.seconds = seconds;
    lastLine = line;
  }

  /** Takes back the reading that was begun. */
  public void abandon() {
    position = partitions[index].length();
  }

  /** Counts a row of the file's data, whatever becomes of it. */
  public void countRow() {
    rows++;
  }

  /**
   * Keeps a row that cannot be stored.
   *
   * @param prose whether it holds no data, and so is a footer unless readings follow it
   */
  public void reject(long atLine, String cause, String row, boolean prose) {
    int before = rejections.length();
    rejections.reserve(StageOutput.MAX_VARINT);
    rejections.varint(atLine << 1 | (prose ? 1 : 0));
    for (String text : List.of(cause, row)) {
      byte[] bytes = text.getBytes(UTF_8);
      rejections.sized(bytes, 0, bytes.length);
    }
    size += rejections.length() - before;
  }

  public @Nullable StageOutput partition(int index) {
    return partitions[index].length() == 0 ? null : partitions[index];
  }

  public StageOutput rejections() {
    return rejections;
  }

  long rows() {
    return rows;
  }

  /** Returns the line of the last reading, or 0. */
  long lastLine() {
    return lastLine;
  }

  /** Returns how many bytes the block holds. */
  long size() {
    return size;
  }

  void clear() {
    for (Partition partition : partitions) {
      partition.clear(1 << 16);
      partition.sensorAt = 0;
      partition.sensorEnd = 0;
      partition.line = 0;
      partition.seconds = 0;
    }
    rejections.clear(1 << 16);
    rows = 0;
    lastLine = 0;
    size = 0;
  }
}
