package io.cistern.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.column.Wkt;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The fixture is what format 1 wrote. It must open for ever, so never write it again. */
class GoldenSegmentTest {
  /** Columns that between them use every scheme, nulls, corrections and each kind of value. */
  static Batch contents() {
    Batch batch = new Batch();
    Vector constant = batch.addColumn("constant", ColumnType.BOOLEAN);
    Vector above = batch.addColumn("above", ColumnType.BYTE);
    Vector around = batch.addColumn("around", ColumnType.SHORT);
    Vector steps = batch.addColumn("steps", ColumnType.INT);
    Vector dictionary = batch.addColumn("dictionary", ColumnType.LONG);
    Vector single = batch.addColumn("float", ColumnType.FLOAT);
    Vector sparse = batch.addColumn("sparse multiples", ColumnType.DOUBLE);
    Vector corrected = batch.addColumn("corrected", ColumnType.DOUBLE);
    Vector text = batch.addColumn("Zähler", ColumnType.STRING);
    Vector times = batch.addColumn("times", ColumnType.TIMESTAMP_ARRAY);
    Vector blob = batch.addColumn("blob", ColumnType.BLOB);
    Vector place = batch.addColumn("place", ColumnType.GEOMETRY);
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      batch.addTime((1_772_323_200L + 900L * i + (i < 150 ? 0 : 7)) * Nanos.PER_SECOND);
      constant.add(true);
      above.add((byte) Math.min(random.nextInt(100), random.nextInt(100)));
      around.add((short) (i == 9 ? -900 : random.nextInt(40)));
      steps.add(i * 1000 + random.nextInt(9));
      dictionary.add((1L << (7 * random.nextInt(9))) + 1);
      single.add(i % 50 == 0 ? null : i / 7f);
      sparse.add(random.nextInt(5) > 0 ? 0 : random.nextInt(40) * 25 / 100.0);
      corrected.add(i == 3 ? Double.NaN : i * 0.1);
      text.add(i % 3 == 0 ? null : "ü".repeat(i % 4));
      times.add(i == 0 ? List.of(Instant.ofEpochSecond(1, 2), Instant.EPOCH) : null);
      blob.add(i == 1 ? new byte[] {0, -1} : null);
      place.add(i == 2 ? Wkt.of("POINT (1 2)") : null);
    }
    return batch;
  }

  @Test
  void formatOneStillOpens() throws IOException {
    try (InputStream fixture = getClass().getResourceAsStream("/golden/format-1.segment")) {
      Segment segment = Segment.open(fixture.readAllBytes());
      assertThat(segment.columns()).containsExactlyEntriesOf(RandomBatches.columnsOf(contents()));
      assertThat(RandomBatches.exactly(segment.decode()))
          .isEqualTo(RandomBatches.exactly(contents()));
    }
  }

  @Test
  void storedTypeCodesKeepTheirOrder() {
    assertThat(Arrays.toString(ColumnType.values()))
        .startsWith(
            "[BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, STRING, TIMESTAMP, BOOLEAN_ARRAY,"
                + " BYTE_ARRAY, SHORT_ARRAY, INT_ARRAY, LONG_ARRAY, FLOAT_ARRAY, DOUBLE_ARRAY,"
                + " STRING_ARRAY, TIMESTAMP_ARRAY, BLOB, GEOMETRY");
  }
}
