package io.cistern.usage;

import io.cistern.CisternException;
import io.cistern.aggregate.DecimalSum;
import io.cistern.aggregate.Numbers;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.text.Decimals;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;

/** One meter's values in time order, without nulls. It shares its arrays: never change them. */
final class Reads {
  static final Reads NONE = new Reads(new long[0], new long[0], 0);

  final long[] times;
  final int size;

  /** The raw bits of doubles, as a {@link Vector} has them, so that most batches need no copy. */
  private final long[] bits;

  Reads(long[] times, long[] bits, int size) {
    this.times = times;
    this.bits = bits;
    this.size = size;
  }

  /** Takes the first column of a batch. */
  static Reads of(Batch batch) {
    Vector values = batch.column(0);
    if (!values.type().isNumeric()) {
      throw new CisternException(
          "Cannot take volumes from the column '" + values.name() + "': it holds " + values.type());
    }
    if (values.type() == ColumnType.DOUBLE && !values.hasNulls()) {
      return new Reads(batch.times(), values.words(), batch.size());
    }
    long[] times = new long[batch.size()];
    long[] bits = new long[batch.size()];
    int size = 0;
    for (int row = 0; row < batch.size(); row++) {
      if (!values.isNull(row)) {
        times[size] = batch.time(row);
        bits[size++] = Double.doubleToRawLongBits(Numbers.get(values, row));
      }
    }
    return new Reads(times, bits, size);
  }

  /** Joins parts that follow one another in time. */
  static Reads concat(Collection<Reads> parts) {
    int size = 0;
    Reads longest = NONE;
    for (Reads part : parts) {
      size += part.size;
      longest = part.size > longest.size ? part : longest;
    }
    if (size == longest.size) {
      return longest;
    }
    Reads all = new Reads(new long[size], new long[size], size);
    int at = 0;
    for (Reads part : parts) {
      System.arraycopy(part.times, 0, all.times, at, part.size);
      System.arraycopy(part.bits, 0, all.bits, at, part.size);
      at += part.size;
    }
    return all;
  }

  double value(int index) {
    return Double.longBitsToDouble(bits[index]);
  }

  /** Returns the exact sum of finite values. */
  BigDecimal sum(int from, int to) {
    DecimalSum sum = new DecimalSum();
    sum.addAll(bits, from, to);
    return sum.total();
  }

  BigDecimal decimal(int index) {
    return Decimals.shortest(value(index));
  }

  /**
   * Returns whether values are all from +0 to a limit. Such doubles are in the order of their bits.
   */
  boolean allWithin(int from, int to, double limit) {
    long most = Double.doubleToRawLongBits(limit);
    long signs = 0;
    for (int i = from; i < to; i++) {
      signs |= bits[i] | (most - bits[i]);
    }
    return signs >= 0;
  }

  /** Returns the spacing of the reads from one index up to another if it never varies, else 0. */
  long evenSpacing(int from, int to) {
    if (to - from < 2) {
      return 0;
    }
    long spacing = times[from + 1] - times[from];
    long differences = 0;
    for (int i = from + 2; i < to; i++) {
      differences |= (times[i] - times[i - 1]) ^ spacing;
    }
    return differences == 0 ? spacing : 0;
  }

  /** Returns how many reads come before the time, which is the index of the first that does not. */
  int countBefore(long nanos) {
    int found = Arrays.binarySearch(times, 0, size, nanos);
    return found < 0 ? -found - 1 : found;
  }

  /** Returns the reads from one index up to another, without those that are marked. */
  Reads select(int from, int to, BitSet left) {
    if (from == 0 && left.isEmpty()) {
      return new Reads(times, bits, to);
    }
    long[] keptTimes = new long[to - from];
    long[] keptBits = new long[to - from];
    int kept = 0;
    for (int i = left.nextClearBit(from); i < to; i = left.nextClearBit(i + 1)) {
      keptTimes[kept] = times[i];
      keptBits[kept++] = bits[i];
    }
    return new Reads(keptTimes, keptBits, kept);
  }
}
