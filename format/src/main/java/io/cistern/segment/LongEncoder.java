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
    long min = values[0];
    long differing = 0;
    for (long value : values) {
      min = Math.min(min, value);
      differing |= value ^ values[0];
    }
    if (differing == 0) {
      start(LongScheme.CONSTANT, min, out);
      return;
    }
    if (values.length < WORTH_SAMPLING || depth == LongScheme.MAX_DEPTH) {
      if (depth == LongScheme.MAX_DEPTH || !multiples(values, min, out, depth + 1)) {
        above(values, min, out);
      }
      return;
    }
    Sample sample = Sample.ofValues(values);
    if (Sample.ofSteps(values).bits() + 0.25 < sample.bits()) {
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
    long[] steps = new long[values.length - 1];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = values[i + 1] - values[i];
    }
    encode(steps, out, depth);
  }

  private static void sparse(long[] values, long common, ByteSink out, int depth) {
    long[] positions = new long[values.length];
    int count = 0;
    for (int i = 0; i < values.length; i++) {
      // No branch: in readings that are zero half the time, it could not be predicted.
      long difference = values[i] ^ common;
      positions[count] = i;
      count += (int) ((difference | -difference) >>> 63);
    }
    long[] gaps = new long[count];
    long[] others = new long[count];
    for (int i = 0; i < count; i++) {
      gaps[i] = i == 0 ? positions[0] : positions[i] - positions[i - 1] - 1;
      others[i] = values[(int) positions[i]];
    }
    start(LongScheme.SPARSE, common, out);
    out.putUnsigned(count);
    encode(gaps, out, depth);
    encode(others, out, depth);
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
