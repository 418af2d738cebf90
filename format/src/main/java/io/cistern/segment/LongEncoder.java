package io.cistern.segment;

import java.util.Arrays;

/**
 * Chooses a {@link LongScheme} from a sample, and writes it. All arithmetic wraps, so a poor choice
 * costs space but never a value.
 */
final class LongEncoder {
  private static final int WORTH_SAMPLING = 8;

  private LongEncoder() {}

  /** Writes the values, but not their count. */
  static void encode(long[] values, ByteSink out) {
    encode(values, out, 0);
  }

  private static void encode(long[] values, ByteSink out, int depth) {
    if (values.length == 0) {
      return;
    }
    if (isConstant(values)) {
      start(LongScheme.CONSTANT, values[0], out);
      return;
    }
    long min = minOf(values);
    if (values.length < WORTH_SAMPLING || depth == LongScheme.MAX_DEPTH) {
      if (depth == LongScheme.MAX_DEPTH || !multiples(values, min, out, depth + 1)) {
        above(values, min, out);
      }
      return;
    }
    TrialValues sample = TrialValues.ofValues(values);
    if (TrialValues.ofSteps(values).bits() + 0.25 < sample.bits()) {
      steps(values, out, depth + 1);
    } else if (sample.favoursSparse()) {
      sparse(values, sample.common(), out, depth + 1);
    } else if (!multiples(values, min, out, depth + 1)
        && !(sample.favoursDictionary() && dictionary(values, out, depth + 1))) {
      if (sample.favoursMedian(min)) {
        around(values, sample.median(), out);
      } else {
        above(values, min, out);
      }
    }
  }

  // Loops stand in small methods of their own, which the JVM compiles long before the recursive
  // ones.

  private static boolean isConstant(long[] values) {
    for (long value : values) {
      if (value != values[0]) {
        return false;
      }
    }
    return true;
  }

  private static long minOf(long[] values) {
    long min = values[0];
    for (long value : values) {
      min = Math.min(min, value);
    }
    return min;
  }

  /** Returns the steps between the first {@code count} values. */
  static long[] stepsOf(long[] values, int count) {
    long[] steps = new long[count - 1];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = values[i + 1] - values[i];
    }
    return steps;
  }

  /** Sets apart the values that are not the common one, with their gaps, and returns how many. */
  private static int setApart(long[] values, long common, long[] gaps, long[] others) {
    int count = 0;
    long gap = 0;
    for (long value : values) {
      // No branch: in readings that are zero half the time, it could not be predicted.
      long difference = value ^ common;
      long isOther = (difference | -difference) >>> 63;
      gaps[count] = gap;
      others[count] = value;
      count += (int) isOther;
      gap = (gap + 1) & (isOther - 1);
    }
    return count;
  }

  @SuppressWarnings("EnumOrdinal") // the order is part of the format
  private static void start(LongScheme scheme, long parameter, ByteSink out) {
    out.putByte(scheme.ordinal());
    out.putSigned(parameter);
  }

  private static void above(long[] values, long base, ByteSink out) {
    start(LongScheme.ABOVE, base, out);
    long[] distances = new long[values.length];
    for (int i = 0; i < values.length; i++) {
      distances[i] = values[i] - base;
    }
    RiceCodec.encode(distances, out);
  }

  private static void around(long[] values, long base, ByteSink out) {
    start(LongScheme.AROUND, base, out);
    long[] distances = new long[values.length];
    for (int i = 0; i < values.length; i++) {
      distances[i] = ByteSink.zigzag(values[i] - base);
    }
    RiceCodec.encode(distances, out);
  }

  private static void steps(long[] values, ByteSink out, int depth) {
    start(LongScheme.STEPS, values[0], out);
    encode(stepsOf(values, values.length), out, depth);
  }

  private static void sparse(long[] values, long common, ByteSink out, int depth) {
    long[] gaps = new long[values.length];
    long[] others = new long[values.length];
    int count = setApart(values, common, gaps, others);
    start(LongScheme.SPARSE, common, out);
    out.putUnsigned(count);
    encode(Arrays.copyOf(gaps, count), out, depth);
    encode(Arrays.copyOf(others, count), out, depth);
  }

  /** Writes the values as multiples of a common factor, if they have one. */
  private static boolean multiples(long[] values, long base, ByteSink out, int depth) {
    long factor = 0;
    for (int i = 0; i < values.length && factor != 1; i++) {
      long distance = values[i] - base;
      factor = distance < 0 ? 1 : greatestCommonDivisor(distance, factor);
    }
    if (factor == 1) {
      return false;
    }
    long[] multiples = new long[values.length];
    for (int i = 0; i < values.length; i++) {
      multiples[i] = (values[i] - base) / factor;
    }
    start(LongScheme.MULTIPLES, base, out);
    out.putUnsigned(factor);
    encode(multiples, out, depth);
    return true;
  }

  /** Writes the values through a dictionary, if each comes often enough to pay for its entry. */
  private static boolean dictionary(long[] values, ByteSink out, int depth) {
    long[] sorted = values.clone();
    Arrays.sort(sorted);
    int count = 1;
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] != sorted[count - 1]) {
        sorted[count++] = sorted[i];
      }
    }
    if (count * 3 > values.length) {
      return false;
    }
    long[] distinct = Arrays.copyOf(sorted, count);
    long[] indexes = new long[values.length];
    Arrays.setAll(indexes, i -> Arrays.binarySearch(distinct, values[i]));
    start(LongScheme.DICTIONARY, count, out);
    encode(distinct, out, depth);
    encode(indexes, out, depth);
    return true;
  }

  private static long greatestCommonDivisor(long a, long b) {
    return b == 0 ? a : greatestCommonDivisor(b, a % b);
  }
}
