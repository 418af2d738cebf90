package io.cistern.ingest.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SensorIdsTest {
  /** Only an id that has a word's room after its start is read as one. */
  @Test
  void aShortIdIsJudgedTheSameAtTheEndOfTheText() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      int[] letters = random.ints(random.nextInt(5), i % 2 * '(', 0x88).toArray();
      byte[] alone =
          (new String(letters, 0, letters.length) + "m17".substring(i % 4)).getBytes(UTF_8);
      byte[] followed = new byte[alone.length + Long.BYTES];
      random.nextBytes(followed);
      System.arraycopy(alone, 0, followed, 0, alone.length);

      assertThat(SensorIds.isPlain(followed, 0, alone.length))
          .as(() -> Arrays.toString(alone))
          .isEqualTo(SensorIds.isPlain(alone, 0, alone.length));
      assertThat(SensorIds.foldedHash(followed, 0, alone.length))
          .as(() -> Arrays.toString(alone))
          .isEqualTo(SensorIds.foldedHash(alone, 0, alone.length));
    }
  }
}
