package io.cistern.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.CorruptDataException;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

class SegmentTest {
  @Test
  void everyValueReadsBackBitForBit() {
    Random random = new Random(1);
    for (int round = 0; round < 1500; round++) {
      Batch batch = RandomBatches.next(random);
      Batch decoded = Segment.open(Segment.encode(batch)).decode(RandomBatches.columnsOf(batch));
      assertThat(RandomBatches.exactly(decoded)).isEqualTo(RandomBatches.exactly(batch));
    }
  }

  @Test
  void anyFlippedBitOrLostTailIsFound() {
    Random random = new Random(2);
    for (int round = 0; round < 300; round++) {
      byte[] bytes = Segment.encode(RandomBatches.next(random));
      byte[] cut = Arrays.copyOf(bytes, random.nextInt(bytes.length));
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
      assertThatThrownBy(() -> Segment.open(bytes)).hasMessageContaining("wrong checksum");
      assertThatThrownBy(() -> Segment.open(cut)).hasMessageContaining("wrong checksum");
    }
  }

  @Test
  void mutationsBehindARightChecksumDecodeOrFailClearly() {
    Random random = new Random(3);
    int refused = 0;
    for (int round = 0; round < 400; round++) {
      byte[] original = Segment.encode(RandomBatches.next(random));
      for (int mutation = 0; mutation < 20; mutation++) {
        byte[] bytes = original.clone();
        bytes[random.nextInt(Math.min(bytes.length, 60 << random.nextInt(8)))] =
            (byte) random.nextInt();
        try {
          Batch batch = Segment.open(resealed(bytes)).decode();
          batch.columns().forEach(column -> column.get(batch.size() - 1));
        } catch (CorruptDataException e) {
          assertThat(e).hasMessageContaining(" at byte ");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }

  @Test
  void aNewerFormatAsksForAnUpgrade() {
    byte[] bytes = Segment.encode(RandomBatches.next(new Random(4)));
    bytes[0] = 3;
    assertThatThrownBy(() -> Segment.open(resealed(bytes)))
        .hasMessageContaining("upgrade Cistern")
        .hasMessageContaining("format 3");
  }

  @Test
  void aMonthOfMeterReadingsTakesLittleMoreThanItsInformation() {
    Random random = new Random(5);
    Batch month = new Batch();
    Vector liters = month.addColumn("liters", ColumnType.DOUBLE);
    Vector psi = month.addColumn("psi", ColumnType.DOUBLE);
    for (int i = 0; i < 2880; i++) {
      month.addTime(i * 900L * Nanos.PER_SECOND);
      liters.addDouble(random.nextBoolean() ? 0 : Math.rint(random.nextExponential() * 120) / 10);
      psi.addDouble(Math.rint(620 + random.nextGaussian() * 8) / 10);
    }
    assertThat(Segment.encode(month).length / 2880.0).isLessThan(1.4);
  }

  private static byte[] resealed(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, bytes.length - 4);
    ByteBuffer.wrap(bytes).putInt(bytes.length - 4, (int) crc.getValue());
    return bytes;
  }
}
