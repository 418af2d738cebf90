package io.cistern.segment;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.column.Wkt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded readings of every shape that the codec treats differently. */
final class RandomBatches {
  private static final double[] AWKWARD = {
    -0.0,
    Double.NaN,
    Double.longBitsToDouble(0x7ff8000000000123L),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    0.1 + 0.2,
    1e22,
    -1e-22
  };

  private RandomBatches() {}

  static Batch next(Random random) {
    int rows = 1 + random.nextInt(random.nextBoolean() ? 20 : 700);
    long[] times = new long[rows];
    LongSupplier steps = wholeNumbers(random);
    times[0] = random.nextLong() / 4;
    for (int i = 1; i < rows; i++) {
      times[i] = times[i - 1] + Math.floorMod(steps.getAsLong(), 1L << 45);
    }
    List<Vector> columns = new ArrayList<>();
    for (ColumnType type : ColumnType.values()) {
      if (type == ColumnType.DOUBLE || random.nextInt(4) == 0) {
        Vector column = new Vector("é " + type, type);
        Supplier<Object> values = values(type, random);
        double missing = random.nextBoolean() ? 0 : random.nextDouble();
        for (int i = 0; i < rows; i++) {
          column.add(random.nextDouble() < missing ? null : values.get());
        }
        columns.add(column);
      }
    }
    return new Batch(times, columns);
  }

  static Map<String, ColumnType> columnsOf(Batch batch) {
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    batch.columns().forEach(column -> columns.put(column.name(), column.type()));
    return columns;
  }

  /** Lists times and values so that doubles compare bit for bit. */
  static List<String> exactly(Batch batch) {
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      StringBuilder text = new StringBuilder().append(batch.time(row));
      for (Vector column : batch.columns()) {
        text.append(' ');
        if (column.isNull(row)) {
          text.append("null");
        } else if (Vector.holdsWords(column.type())) {
          text.append(column.words()[row]);
        } else {
          text.append(HexFormat.of().formatHex(column.bytes(row)));
        }
      }
      rows.add(text.toString());
    }
    return rows;
  }

  private static Supplier<Object> values(ColumnType type, Random random) {
    if (type.isArray()) {
      Supplier<Object> elements = values(type.elementType(), random);
      return () -> Stream.generate(elements).limit(random.nextInt(3)).toList();
    }
    LongSupplier whole = wholeNumbers(random);
    double power = Math.pow(10, random.nextInt(9));
    double odd = random.nextBoolean() ? 0 : random.nextDouble();
    return switch (type) {
      case BOOLEAN -> () -> whole.getAsLong() % 2 == 0;
      case BYTE -> () -> (byte) whole.getAsLong();
      case SHORT -> () -> (short) whole.getAsLong();
      case INT -> () -> (int) whole.getAsLong();
      case LONG -> whole::getAsLong;
      case FLOAT -> () -> (float) (whole.getAsLong() / power);
      case DOUBLE ->
          () -> random.nextDouble() < odd ? oddDouble(random) : whole.getAsLong() / power;
      case STRING -> () -> "ü".repeat(Math.floorMod(whole.getAsLong(), 5));
      case TIMESTAMP -> () -> Instant.ofEpochSecond(0, whole.getAsLong());
      case BLOB -> () -> new byte[Math.floorMod(whole.getAsLong(), 4)];
      default -> () -> Wkt.of("POINT (1 " + whole.getAsLong() + ")");
    };
  }

  private static double oddDouble(Random random) {
    return switch (random.nextInt(3)) {
      case 0 -> AWKWARD[random.nextInt(AWKWARD.length)];
      case 1 -> random.nextGaussian();
      default -> Double.longBitsToDouble(random.nextLong());
    };
  }

  private static LongSupplier wholeNumbers(Random random) {
    int shift = random.nextInt(64);
    long base = random.nextBoolean() ? 0 : random.nextLong() >> random.nextInt(64);
    long[] few = random.longs(5).map(value -> value >> shift).toArray();
    long[] total = {base};
    double share = random.nextDouble();
    return switch (random.nextInt(8)) {
      case 0 -> () -> base;
      case 1 -> () -> base + (random.nextLong() >> shift);
      case 2 -> () -> few[random.nextInt(few.length)];
      case 3 -> () -> base + few[0] * random.nextInt(50);
      case 4 -> () -> base + Math.round(random.nextGaussian() * 30);
      case 5 -> () -> random.nextLong() >> random.nextInt(64);
      case 6 -> {
        LongSupplier others = wholeNumbers(random);
        yield () -> random.nextDouble() < share ? base : others.getAsLong();
      }
      default -> {
        LongSupplier steps = wholeNumbers(random);
        yield () -> total[0] += steps.getAsLong();
      }
    };
  }
}
