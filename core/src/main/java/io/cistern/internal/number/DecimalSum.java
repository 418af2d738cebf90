package io.cistern.internal.number;

import com.google.common.math.LongMath;
import io.cistern.segment.LongDecimalSum;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * An exact sum of doubles, each counted as its shortest decimal, so that ten times 0.1 is 1 in any
 * order. Values that take the quick path of {@link Decimals} are added in one long.
 */
public final class DecimalSum {
  private static final long SPILL_LIMIT = 1L << 62;
  private static final int BLOCK = 64;
  private static final double MAX_SCALE = 1e15;

  /** The sum is {@code spilled + units / scale}, and the scale is a power of ten. */
  private BigDecimal spilled = BigDecimal.ZERO;

  private long units;
  private double scale = 1;

  /** The values with too many digits for that, which count beside it. */
  private @Nullable LongDecimalSum longer;

  /** Adds a finite value. */
  public void add(double value) {
    // Where one value is long most are, and the search for a scale would cost more than it saves.
    if (longer == null
        && ((Decimals.isWholeAt(value, scale) && Math.abs(units) < SPILL_LIMIT)
            || makeRoomFor(value))) {
      units += (long) Math.rint(value * scale);
      return;
    }
    longer = longer != null ? longer : new LongDecimalSum();
    if (!longer.add(value)) {
      add(Decimals.shortest(value));
    }
  }

  /** Adds finite values that are given as their raw bits. */
  public void addAll(long[] bits, int from, int to) {
    for (int start = from; start < to; start += BLOCK) {
      int end = Math.min(to, start + BLOCK);
      if (!addAtPresentScale(bits, start, end)) {
        for (int i = start; i < end; i++) {
          add(Double.longBitsToDouble(bits[i]));
        }
      }
    }
  }

  /** Adds a block, unless one of its values needs another scale. */
  private boolean addAtPresentScale(long[] bits, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      double value = Double.longBitsToDouble(bits[i]);
      if (!Decimals.isWholeAt(value, scale)) {
        return false;
      }
      sum += (long) Math.rint(value * scale);
    }
    boolean fits = Math.abs(units) < SPILL_LIMIT;
    units += fits ? sum : 0;
    return fits;
  }

  public void add(BigDecimal value) {
    spilled = spilled.add(value);
  }

  /** Adds so many units of a decimal place: 125 at two places is 1.25. */
  public void add(long more, int places) {
    double given = (double) LongMath.checkedPow(10, places);
    if (given > scale && given <= MAX_SCALE) {
      raiseScale(given);
    }
    double factor = scale / given;
    if (factor >= 1
        && Math.abs((double) more * factor) < SPILL_LIMIT / 2.0
        && Math.abs(units) < SPILL_LIMIT) {
      units += more * (long) factor;
    } else {
      add(BigDecimal.valueOf(more, places));
    }
  }

  public void addAll(DecimalSum other) {
    add(other.longer == null ? other.spilled : other.spilled.add(other.longer.total()));
    add(other.units, other.places());
  }

  private int places() {
    return (int) Math.log10(scale);
  }

  public BigDecimal total() {
    BigDecimal total = spilled.add(BigDecimal.valueOf(units, places()));
    return longer == null ? total : total.add(longer.total());
  }

  /** Returns the double that is nearest to the total divided by a count. */
  public double mean(long count) {
    double divisor = scale * (double) count;
    if (spilled.signum() == 0
        && longer == null
        && Math.max((double) Math.abs(units), divisor) < Decimals.DIGIT_LIMIT) {
      return (double) units / divisor;
    }
    return total().divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue();
  }

  /** Raises the scale and empties the long as far as a value needs, if it is short enough. */
  private boolean makeRoomFor(double value) {
    // A digit is kept in hand, so that the larger values still to come fit the new scale too.
    double most = Math.min(MAX_SCALE, Decimals.DIGIT_LIMIT / 10 / Math.abs(value));
    double needed = Decimals.scaleOf(value, scale, most);
    if (needed != 0) {
      raiseScale(needed);
    }
    return needed != 0;
  }

  private void raiseScale(double needed) {
    long factor = (long) (needed / scale);
    if (Math.abs(units) >= SPILL_LIMIT / factor) {
      add(BigDecimal.valueOf(units, places()));
      units = 0;
    }
    units *= factor;
    scale = needed;
  }
}
