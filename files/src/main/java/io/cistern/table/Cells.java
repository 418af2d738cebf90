package io.cistern.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.output.SpreadsheetText;
import io.cistern.output.UsualText;
import io.cistern.output.ValueText;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file, as spans of UTF-8. A reader fills the same object again for each row, so
 * reading makes no object for a cell. A cell past the last one is empty.
 */
public final class Cells {
  /** What the format itself says of a cell. */
  public enum Kind {
    /** Whatever somebody typed: it may be a number in any local form, or a word for "missing". */
    TYPED,
    /** A number as programs write it. */
    NUMBER,
    /** Text, even if it is empty or looks like a number. */
    TEXT
  }

  private byte[] bytes = {};
  private byte[] own = new byte[256];
  private int ownLength;
  private final byte[] usual = new byte[UsualText.MOST_BYTES];
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private Kind[] kinds = new Kind[16];
  private final BitSet quoted = new BitSet();
  private boolean hasKinds;
  private int size;
  private long line;
  private @Nullable String fault;
  private byte[] source = {};
  private int sourceFrom;
  private int sourceTo;

  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public int start(int cell) {
    return cell < size ? starts[cell] : 0;
  }

  public int end(int cell) {
    return cell < size ? ends[cell] : 0;
  }

  public boolean isEmpty(int cell) {
    return cell >= size || starts[cell] == ends[cell];
  }

  public Kind kind(int cell) {
    return hasKinds && cell < size ? kinds[cell] : Kind.TYPED;
  }

  /** Returns whether a cell of delimited text stands in quotes that no comma in it calls for. */
  public boolean isQuoted(int cell) {
    return quoted.get(cell)
        && ByteSearch.indexOf(bytes, start(cell), end(cell), (byte) ',') == end(cell);
  }

  public String text(int cell) {
    return new String(bytes, start(cell), end(cell) - start(cell), UTF_8);
  }

  /** Returns a cell's text without the apostrophe that keeps a spreadsheet from running it. */
  public String plainText(int cell) {
    return kind(cell) == Kind.TYPED ? SpreadsheetText.unescape(text(cell)) : text(cell);
  }

  public List<String> texts() {
    return IntStream.range(0, size).mapToObj(this::plainText).toList();
  }

  /** Returns the number of cells up to the last one that is not empty. */
  public int width() {
    int width = size;
    while (width > 0 && isEmpty(width - 1)) {
      width--;
    }
    return width;
  }

  /** Returns the line on which the row begins, from 1. */
  public long line() {
    return line;
  }

  /** Returns why the row could not be split into cells, if it could not. */
  public @Nullable String fault() {
    return fault;
  }

  /** Returns the row as the file has it, or its cells joined by commas if the file is not text. */
  public String source() {
    return sourceTo > sourceFrom
        ? new String(source, sourceFrom, sourceTo - sourceFrom, UTF_8)
        : String.join(",", texts());
  }

  /** Starts a row whose cells are spans of the given text. */
  void startOver(byte[] text, long newLine) {
    // Storing a reference marks a table of the collector's, which the cores would fight over.
    if (bytes != text) {
      bytes = text;
    }
    line = newLine;
    size = 0;
    fault = null;
    hasKinds = false;
    sourceTo = 0;
  }

  /** Returns the cells that stand in quotes, for the reader to keep up. */
  BitSet quoted() {
    return quoted;
  }

  void addSpan(int from, int to) {
    int cell = size;
    if (cell < starts.length || widen()) {
      starts[cell] = from;
      ends[cell] = to;
      size = cell + 1;
    }
  }

  private boolean widen() {
    if (size >= FileLimits.COLUMNS) {
      fail("it has more than the limit of " + FileLimits.COLUMNS + " columns");
      return false;
    }
    starts = Arrays.copyOf(starts, size * 2);
    ends = Arrays.copyOf(ends, size * 2);
    kinds = Arrays.copyOf(kinds, size * 2);
    return true;
  }

  /** Starts a row whose cells are copied in with {@link #set}. */
  void startOwn(long newLine) {
    startOver(own, newLine);
    ownLength = 0;
    hasKinds = true;
  }

  /** Sets a cell to the text of a value from a format that has types. */
  void set(int cell, Object value) {
    Kind kind = value instanceof Number ? Kind.NUMBER : Kind.TEXT;
    int length = UsualText.put(value, usual, 0);
    if (length < 0) {
      set(cell, ValueText.of(value), kind);
    } else {
      set(cell, usual, length, kind);
    }
  }

  void set(int cell, String text, Kind kind) {
    byte[] encoded = text.getBytes(UTF_8);
    set(cell, encoded, encoded.length, kind);
  }

  private void set(int cell, byte[] text, int length, Kind kind) {
    if (open(cell, length, kind)) {
      System.arraycopy(text, 0, own, starts[cell], length);
    }
  }

  void set(int cell, char[] text, int from, int length, Kind kind) {
    if (!open(cell, length, kind)) {
      return;
    }
    int all = 0;
    for (int i = 0, at = starts[cell]; i < length; i++) {
      all |= text[from + i];
      own[at + i] = (byte) text[from + i];
    }
    if (all >= 0x80) {
      ownLength -= length;
      set(cell, new String(text, from, length), kind);
    }
  }

  private boolean open(int cell, int length, Kind kind) {
    if (cell >= FileLimits.COLUMNS) {
      fail("it has more than the limit of " + FileLimits.COLUMNS + " columns");
      return false;
    }
    if (length > FileLimits.ROW_BYTES - ownLength) {
      fail(LineSyntax.TOO_LONG);
      return false;
    }
    while (size <= cell) {
      addSpan(0, 0);
      kinds[size - 1] = Kind.TYPED;
    }
    if (ownLength + length > own.length) {
      own = Arrays.copyOf(own, 2 * (ownLength + length));
      bytes = own;
    }
    kinds[cell] = kind;
    starts[cell] = ownLength;
    ownLength += length;
    ends[cell] = ownLength;
    return true;
  }

  void setSource(byte[] text, int from, int to) {
    if (source != text) {
      source = text;
    }
    sourceFrom = from;
    sourceTo = to;
  }

  void shiftLine(long lines) {
    line += lines;
  }

  void fail(String cause) {
    fault = cause;
  }
}
