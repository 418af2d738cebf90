package io.cistern.segment;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one column of a segment holds, without its nulls. Of a column that is not numeric, only the
 * count is known. Immutable.
 */
public final class ColumnSummary {
  private static final int NO_SUM = -1;

  /** In place of the decimal places: the sum is of doubles with more digits than a long holds. */
  private static final int LONG_SUM = DoubleCodec.SHORT_DIGITS + 1;

  private static final int MOST_LONG_PLACES = 26;
  private static final int LEAST = 0;
  private static final int GREATEST = 1;
  private static final int FIRST = 2;
  private static final int LAST = 3;

  private final ColumnType type;
  private final int count;

  /** The least, greatest, first and last value, as a {@link Vector} holds them. */
  private final long[] words = new long[4];

  private long firstTime;
  private long lastTime;
  private int places = NO_SUM;
  private long sum;
  private @Nullable BigDecimal longSum;

  /** Sums up a column of readings that has at least one value, if asked also long doubles. */
  ColumnSummary(Batch readings, Vector column, boolean longSums) {
    type = column.type();
    count = readings.size() - column.nullCount();
    if (!type.isNumeric()) {
      return;
    }
    int first = 0;
    int last = readings.size() - 1;
    while (column.isNull(first)) {
      first++;
    }
    while (column.isNull(last)) {
      last--;
    }
    firstTime = readings.time(first);
    lastTime = readings.time(last);
    long[] values = ColumnCodec.present(column).words();
    words[FIRST] = values[0];
    words[LAST] = values[count - 1];
    if (type == ColumnType.FLOAT || !addUp(values)) {
      findExtremes(ColumnCodec.present(column));
      if (longSums && type == ColumnType.DOUBLE) {
        addUpLong(values);
      }
    }
  }

  /** Reads what {@link #write} wrote for a segment with these rows and times. */
  ColumnSummary(ColumnType type, ByteSource in, int rows, long start, long end) {
    this.type = type;
    count = in.getCount(rows);
    if (!type.isNumeric()) {
      return;
    }
    firstTime = count < rows ? start + in.getUnsigned() : start;
    lastTime = count < rows ? end - in.getUnsigned() : end;
    places = in.getCount(LONG_SUM + 1) - 1;
    if (places == LONG_SUM) {
      int scale = in.getCount(MOST_LONG_PLACES);
      longSum = new BigDecimal(new BigInteger(1, in.getBytes(in.getUnsigned())), scale);
      longSum = in.getByte() == 0 ? longSum : longSum.negate();
    } else if (hasSum()) {
      sum = in.getSigned();
    }
    for (int i = 0; i < words.length; i++) {
      words[i] = wordOf(in.getSigned());
    }
  }

  void write(ByteSink out, int rows, long start, long end) {
    out.putUnsigned(count);
    if (!type.isNumeric()) {
      return;
    }
    if (count < rows) {
      out.putUnsigned(firstTime - start);
      out.putUnsigned(end - lastTime);
    }
    out.putUnsigned(places + 1L);
    if (longSum != null) {
      byte[] digits = longSum.unscaledValue().abs().toByteArray();
      out.putUnsigned(longSum.scale());
      out.putBlock(digits, digits.length);
      out.putByte(longSum.signum() < 0 ? 1 : 0);
    } else if (hasSum()) {
      out.putSigned(sum);
    }
    for (long word : words) {
      out.putSigned(isDecimal() ? DoubleCodec.toUnits(word, places) : word);
    }
  }

  public ColumnType type() {
    return type;
  }

  /** Returns how many values are not null, which is at least one. */
  public int count() {
    return count;
  }

  /** Returns whether the sum is known, as {@link #longSum} or else as {@link #sum}. */
  public boolean hasSum() {
    return places != NO_SUM;
  }

  /** Returns the exact sum, if some of the values have over 15 digits. */
  public @Nullable BigDecimal longSum() {
    return longSum;
  }

  /** Returns the exact sum, in units of the last of {@link #places()} decimal places. */
  public long sum() {
    return sum;
  }

  public int places() {
    return places;
  }

  /** Returns the least value. If any is NaN, so are this and the greatest. */
  public Number least() {
    return number(LEAST);
  }

  public Number greatest() {
    return number(GREATEST);
  }

  public Number first() {
    return number(FIRST);
  }

  public Number last() {
    return number(LAST);
  }

  /** Returns the time of the first value. */
  public long firstTime() {
    return firstTime;
  }

  /** Returns the time of the last value. */
  public long lastTime() {
    return lastTime;
  }

  /** Returns a Double, a Float or a Long. */
  private Number number(int which) {
    long word = words[which];
    if (type == ColumnType.DOUBLE) {
      return Double.longBitsToDouble(word);
    } else if (type == ColumnType.FLOAT) {
      return Float.intBitsToFloat((int) word);
    }
    return word;
  }

  private boolean isDecimal() {
    return type == ColumnType.DOUBLE && hasSum() && places != LONG_SUM;
  }

  private long wordOf(long units) {
    return isDecimal() ? DoubleCodec.fromUnits(units, places) : units;
  }

  /** Finds the sum and the extremes at the fewest places that hold every value, if any do. */
  private boolean addUp(long[] values) {
    int most = type == ColumnType.DOUBLE ? DoubleCodec.SHORT_DIGITS : 0;
    for (int tried = 0; tried <= most; tried++) {
      if (addUp(values, tried)) {
        return true;
      }
    }
    return false;
  }

  private boolean addUp(long[] values, int tried) {
    boolean doubles = type == ColumnType.DOUBLE;
    long total = 0;
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      long units = doubles ? DoubleCodec.toUnits(values[i], tried) : values[i];
      if (doubles && DoubleCodec.fromUnits(units, tried) != values[i]) {
        return false;
      }
      total += units;
      least = Math.min(least, units);
      greatest = Math.max(greatest, units);
    }
    long limit =
        Math.min(Long.MAX_VALUE / count, doubles ? DoubleCodec.SHORT_LIMIT : Long.MAX_VALUE);
    if (least <= -limit || greatest >= limit) {
      return false;
    }
    places = tried;
    sum = total;
    words[LEAST] = wordOf(least);
    words[GREATEST] = wordOf(greatest);
    return true;
  }

  private void addUpLong(long[] bits) {
    LongDecimalSum total = new LongDecimalSum();
    for (int i = 0; i < count; i++) {
      if (!total.add(Double.longBitsToDouble(bits[i]))) {
        return;
      }
    }
    BigDecimal exact = total.total();
    places = LONG_SUM;
    longSum = exact.setScale(Math.max(0, exact.scale()));
  }

  private void findExtremes(Vector values) {
    if (type != ColumnType.DOUBLE && type != ColumnType.FLOAT) {
      words[LEAST] = Arrays.stream(values.words(), 0, count).min().getAsLong();
      words[GREATEST] = Arrays.stream(values.words(), 0, count).max().getAsLong();
      return;
    }
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, values.getDouble(i));
      greatest = Math.max(greatest, values.getDouble(i));
    }
    words[LEAST] = bitsOf(least);
    words[GREATEST] = bitsOf(greatest);
  }

  private long bitsOf(double value) {
    return type == ColumnType.FLOAT
        ? Float.floatToIntBits((float) value)
        : Double.doubleToLongBits(value);
  }
}
