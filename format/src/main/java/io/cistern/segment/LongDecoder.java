package io.cistern.segment;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads what {@link LongEncoder} wrote. */
final class LongDecoder {
  private static final LongScheme[] SCHEMES = LongScheme.values();

  private LongDecoder() {}

  static long[] decode(ByteSource in, int count) {
    return decode(in, count, 0, 0);
  }

  /** Reads the steps between {@code count} values, and returns the values. */
  static long[] decodeSteps(ByteSource in, int count, long first) {
    return summed(decode(in, count - 1, 1, 0), count, first);
  }

  /** Returns the value of a sequence that is stored as a constant, or 0 for any other. */
  static long constantOrZero(ByteSource in) {
    return schemeOf(in) == LongScheme.CONSTANT ? in.getSigned() : 0;
  }

  /** Reads a sequence of units. One that is mostly the same value is not spread out to its rows. */
  static @Nullable DecimalColumn decodeDecimals(ByteSource in, int count, int places) {
    if (schemeOf(in.copy()) != LongScheme.SPARSE) {
      return DecodedDecimals.of(decode(in, count), places);
    }
    in.getByte();
    long usual = in.getSigned();
    long[] rows = positions(in, count, 1);
    return DecodedDecimals.sparse(count, usual, rows, decode(in, rows.length, 0, 1), places);
  }

  private static LongScheme schemeOf(ByteSource in) {
    return SCHEMES[in.bounded(in.getByte(), SCHEMES.length - 1)];
  }

  /** Returns {@code count} values, followed by {@code spare} unused places. */
  @SuppressWarnings("StatementSwitchToExpressionSwitch") // this module is Java 8
  private static long[] decode(ByteSource in, int count, int spare, int depth) {
    if (count == 0) {
      return new long[spare];
    }
    if (depth > LongScheme.MAX_DEPTH) {
      throw in.corrupt("schemes nest too deeply");
    }
    LongScheme scheme = schemeOf(in);
    long parameter = in.getSigned();
    long[] values;
    switch (scheme) {
      case CONSTANT:
        return filled(count + spare, parameter);
      case ABOVE:
        values = RiceCodec.decode(in, count, spare);
        for (int i = 0; i < count; i++) {
          values[i] += parameter;
        }
        return values;
      case AROUND:
        values = RiceCodec.decode(in, count, spare);
        for (int i = 0; i < count; i++) {
          values[i] = parameter + ByteSource.unzigzag(values[i]);
        }
        return values;
      case STEPS:
        return summed(decode(in, count - 1, spare + 1, depth + 1), count, parameter);
      case SPARSE:
        return scattered(in, filled(count + spare, parameter), count, depth + 1);
      case MULTIPLES:
        long factor = in.getUnsigned();
        values = decode(in, count, spare, depth + 1);
        for (int i = 0; i < count; i++) {
          values[i] = parameter + values[i] * factor;
        }
        return values;
      default:
        long[] distinct = decode(in, in.bounded(parameter, count), 0, depth + 1);
        values = decode(in, count, spare, depth + 1);
        for (int i = 0; i < count; i++) {
          values[i] = distinct[in.bounded(values[i], distinct.length - 1)];
        }
        return values;
    }
  }

  private static long[] filled(int length, long value) {
    long[] values = new long[length];
    if (value != 0) {
      Arrays.fill(values, value);
    }
    return values;
  }

  /** Turns steps into values in place. */
  private static long[] summed(long[] steps, int count, long first) {
    long value = first;
    for (int i = 0; i < count; i++) {
      long step = steps[i];
      steps[i] = value;
      value += step;
    }
    return steps;
  }

  private static long[] scattered(ByteSource in, long[] values, int count, int depth) {
    long[] positions = positions(in, count, depth);
    long[] others = decode(in, positions.length, 0, depth);
    for (int i = 0; i < others.length; i++) {
      values[(int) positions[i]] = others[i];
    }
    return values;
  }

  /** Reads the gaps of a sparse sequence, and returns the rising positions that follow them. */
  private static long[] positions(ByteSource in, int count, int depth) {
    long[] gaps = decode(in, in.getCount(count), 0, depth);
    long position = -1;
    long anyGap = 0;
    for (int i = 0; i < gaps.length; i++) {
      anyGap |= gaps[i];
      position += gaps[i] + 1;
      gaps[i] = position;
    }
    in.bounded(anyGap, Integer.MAX_VALUE);
    in.bounded(position + 1, count);
    return gaps;
  }
}
