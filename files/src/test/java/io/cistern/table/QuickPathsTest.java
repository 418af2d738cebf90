package io.cistern.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The shortcuts for usual cells give what the general ways give. */
class QuickPathsTest {
  private final Random random = new Random(1);

  @Test
  void aUsualClockReadsLikeOneWithAFraction() {
    ClockScanner quick = new ClockScanner(Optional.empty());
    ClockScanner general = new ClockScanner(Optional.empty());
    int valid = 0;
    for (int i = 0; i < 100_000; i++) {
      char[] clock =
          "%02d:%02d:%02d"
              .formatted(random.nextInt(31), random.nextInt(70), random.nextInt(70))
              .toCharArray();
      if (i % 3 == 0) {
        clock[random.nextInt(8)] = "/;*9\u00b0\u00ba\u00ff".charAt(random.nextInt(7));
      }
      String zone = random.nextBoolean() ? "Z" : "";
      byte[] usual = (new String(clock) + zone).getBytes(ISO_8859_1);
      byte[] longer = (new String(clock) + ".0" + zone).getBytes(ISO_8859_1);

      boolean read = quick.scan(usual, 0, usual.length, false);

      assertThat(read)
          .as(new String(clock))
          .isEqualTo(general.scan(longer, 0, longer.length, false));
      if (read) {
        valid++;
        assertThat(quick.seconds()).isEqualTo(general.seconds());
        assertThat(quick.isLocal()).isEqualTo(general.isLocal());
      }
    }
    assertThat(valid).isGreaterThan(30_000);
  }

  @Test
  void spansAreTheSameOnlyIfEveryByteIs() {
    for (int i = 0; i < 50_000; i++) {
      byte[] one = new byte[1 + random.nextInt(24)];
      random.nextBytes(one);
      byte[] other = one.clone();
      other[random.nextInt(other.length)]++;
      int from = random.nextInt(one.length);
      int to = from + random.nextInt(one.length - from + 1);

      assertThat(ByteSearch.same(one, from, other, from, to - from))
          .isEqualTo(Arrays.equals(one, from, to, other, from, to));
    }
  }

  @Test
  void thousandthsGiveTheNumberBackExactly() {
    NumberScanner number = new NumberScanner();
    int used = 0;
    for (int i = 0; i < 100_000; i++) {
      String digits = Integer.toString(random.nextInt(1 << (1 + random.nextInt(24))));
      int point = random.nextInt(digits.length() + 1);
      String text =
          (i % 5 == 0 ? "-" : "") + digits.substring(0, point) + "." + digits.substring(point);
      text += i % 7 == 0 ? "e2" : "";

      assertThat(number.scan(text.getBytes(ISO_8859_1), 0, text.length(), '.')).isTrue();
      if (number.thousandths() != NumberScanner.NO_THOUSANDTHS) {
        used++;
        assertThat(Double.valueOf(number.thousandths() / 1000.0)).isEqualTo(Double.valueOf(text));
      }
    }
    assertThat(used).isGreaterThan(30_000);
  }
}
