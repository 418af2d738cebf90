package io.cistern.column;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column, any of which may be null. Booleans and numbers are held as 64-bit words
 * (a float or double as its raw bits), everything else in its {@link CellValues} encoding. It grows
 * as values are added, and is not thread-safe.
 */
public final class Vector {
  private static final long[] NO_WORDS = {};
  private static final byte[][] NO_BYTES = {};
  private static final byte[] EMPTY = {};

  private final String name;
  private final ColumnType type;
  private final boolean inWords;
  private final BitSet nulls;
  private long[] words;
  private byte[][] bytes;
  private int size;

  /** Creates an empty vector. */
  public Vector(String name, ColumnType type) {
    this(name, type, NO_WORDS, NO_BYTES, new BitSet(0), 0);
  }

  private Vector(
      String name, ColumnType type, long[] words, byte[][] bytes, BitSet nulls, int size) {
    this.name = name;
    this.type = type;
    this.inWords = holdsWords(type);
    this.words = words;
    this.bytes = bytes;
    this.nulls = nulls;
    this.size = size;
  }

  /** Wraps words, without copying them. */
  public static Vector ofWords(String name, ColumnType type, long[] words, BitSet nulls) {
    return new Vector(name, type, words, NO_BYTES, nulls, words.length);
  }

  /** Wraps encoded values, without copying them. */
  public static Vector ofBytes(String name, ColumnType type, byte[][] bytes, BitSet nulls) {
    return new Vector(name, type, NO_WORDS, bytes, nulls, bytes.length);
  }

  /** Returns a vector of nothing but nulls. */
  public static Vector ofNulls(String name, ColumnType type, int size) {
    Vector vector = new Vector(name, type);
    vector.padTo(size);
    return vector;
  }

  /** Returns whether values of the type are held as words rather than as bytes. */
  public static boolean holdsWords(ColumnType type) {
    return type == ColumnType.BOOLEAN || type.isNumeric();
  }

  public String name() {
    return name;
  }

  public ColumnType type() {
    return type;
  }

  public int size() {
    return size;
  }

  public boolean hasNulls() {
    return !nulls.isEmpty();
  }

  public int nullCount() {
    return nulls.cardinality();
  }

  public boolean isNull(int row) {
    return nulls.get(row);
  }

  /** Returns the backing array of words, valid up to {@link #size()}. A null's word is 0. */
  public long[] words() {
    return words;
  }

  /** Returns the encoded value of a column that is not held as words. A null's is empty. */
  public byte[] bytes(int row) {
    return bytes[row];
  }

  /** Returns a number of any numeric type as a double; 0 for a null. */
  public double getDouble(int row) {
    long word = words[row];
    if (type == ColumnType.DOUBLE) {
      return Double.longBitsToDouble(word);
    }
    return type == ColumnType.FLOAT ? (double) Float.intBitsToFloat((int) word) : (double) word;
  }

  /** Returns a value as the column type's {@link ColumnType#javaType() Java type}. */
  public @Nullable Object get(int row) {
    if (isNull(row)) {
      return null;
    }
    switch (type) {
      case BOOLEAN:
        return words[row] != 0;
      case BYTE:
        return (byte) words[row];
      case SHORT:
        return (short) words[row];
      case INT:
        return (int) words[row];
      case LONG:
        return words[row];
      case FLOAT:
        return Float.intBitsToFloat((int) words[row]);
      case DOUBLE:
        return getDouble(row);
      default:
        return CellValues.decode(type, bytes[row]);
    }
  }

  /** Makes room for this many values in all. */
  public void reserve(int capacity) {
    if (inWords) {
      words = capacity > words.length ? Arrays.copyOf(words, capacity) : words;
    } else {
      bytes = capacity > bytes.length ? Arrays.copyOf(bytes, capacity) : bytes;
    }
  }

  /** Appends to a DOUBLE column. */
  public void addDouble(double value) {
    addWord(Double.doubleToRawLongBits(value));
  }

  /** Appends a whole number to a column of whole numbers, or raw bits to any column of words. */
  public void addWord(long word) {
    if (size == words.length) {
      words = Arrays.copyOf(words, grown(size));
    }
    words[size++] = word;
  }

  /** Appends an encoded value, such as a string's UTF-8, without copying it. */
  public void addBytes(byte[] value) {
    if (size == bytes.length) {
      bytes = Arrays.copyOf(bytes, grown(size));
    }
    bytes[size++] = value;
  }

  public void addNull() {
    nulls.set(size);
    if (inWords) {
      addWord(0);
    } else {
      addBytes(EMPTY);
    }
  }

  /** Appends a value of the column type's {@link ColumnType#javaType() Java type}, or null. */
  public void add(@Nullable Object value) {
    if (value == null) {
      addNull();
    } else if (!inWords) {
      addBytes(CellValues.encode(type, value));
    } else if (type == ColumnType.BOOLEAN) {
      addWord((Boolean) value ? 1 : 0);
    } else if (type == ColumnType.FLOAT) {
      addWord(Float.floatToRawIntBits((Float) value));
    } else if (type == ColumnType.DOUBLE) {
      addDouble((Double) value);
    } else {
      addWord(((Number) value).longValue());
    }
  }

  /** Appends one value of another vector of the same type. */
  public void addFrom(Vector other, int row) {
    if (other.isNull(row)) {
      addNull();
    } else if (inWords) {
      addWord(other.words[row]);
    } else {
      addBytes(other.bytes[row]);
    }
  }

  /** Appends rows {@code from} up to {@code to} of another vector of the same type. */
  public void addAll(Vector other, int from, int to) {
    int end = size + to - from;
    if (inWords) {
      words = end > words.length ? Arrays.copyOf(words, Math.max(end, grown(size))) : words;
      System.arraycopy(other.words, from, words, size, to - from);
    } else {
      bytes = end > bytes.length ? Arrays.copyOf(bytes, Math.max(end, grown(size))) : bytes;
      System.arraycopy(other.bytes, from, bytes, size, to - from);
    }
    if (other.hasNulls()) {
      int start = size;
      other.nulls.get(from, to).stream().forEach(row -> nulls.set(start + row));
    }
    size = end;
  }

  /** Appends nulls until the vector has the size. */
  public void padTo(int newSize) {
    while (size < newSize) {
      addNull();
    }
  }

  /** Returns whether a value equals, bit for bit, one in another vector of the same type. */
  public boolean same(int row, Vector other, int otherRow) {
    if (isNull(row) != other.isNull(otherRow)) {
      return false;
    }
    return inWords
        ? words[row] == other.words[otherRow]
        : Arrays.equals(bytes[row], other.bytes[otherRow]);
  }

  /** Returns the same values under another name. The two share memory: add to neither. */
  public Vector renamed(String newName) {
    return new Vector(newName, type, words, bytes, nulls, size);
  }

  static int grown(int capacity) {
    return Math.max(4, capacity + (capacity >> 1) + 1);
  }
}
