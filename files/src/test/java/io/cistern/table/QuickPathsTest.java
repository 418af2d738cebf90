package io.cistern.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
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

  private String text(String letters, int most) {
    return random
        .ints(random.nextInt(most + 1), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  /** Only a number that has a word's room after its start is read as one. */
  @Test
  void aShortNumberReadsTheSameAtTheEndOfTheText() {
    NumberScanner quick = new NumberScanner();
    NumberScanner general = new NumberScanner();
    int valid = 0;
    for (int i = 0; i < 50_000; i++) {
      String cell = text(i % 4 == 0 ? "019.,-+e/: \u00b0\u00ff" : "00123456789.,", 7);
      char mark = random.nextBoolean() ? '.' : ',';
      byte[] alone = cell.getBytes(ISO_8859_1);
      byte[] followed = (cell + text("1.,\u00ff", 3) + "12345678").getBytes(ISO_8859_1);

      boolean read = quick.scan(followed, 0, alone.length, mark);

      assertThat(read).as(cell).isEqualTo(general.scan(alone, 0, alone.length, mark));
      if (read) {
        valid++;
        assertThat(factsOf(quick)).as(cell).isEqualTo(factsOf(general));
      }
    }
    assertThat(valid).isGreaterThan(20_000);
  }

  private static List<Object> factsOf(NumberScanner number) {
    return List.of(
        number.value(),
        number.thousandths(),
        number.isWhole(),
        number.isRounded(),
        number.isGrouped());
  }

  @Test
  void aTimeReadsTheSameWhateverCameBefore() {
    TimeScanner used = new TimeScanner(TimeStyle.YMD, Optional.empty(), Optional.empty());
    char[] time = "2026-01-01T01:01:01.010101010+01:01".toCharArray();
    int[] lengths = {10, 16, 19, 24, 29, 35};
    int length = lengths[0];
    int valid = 0;
    for (int i = 0; i < 20_000; i++) {
      int place = 2 + random.nextInt(time.length - 2);
      if (random.nextBoolean() && Character.isDigit(time[place])) {
        time[place] = (char) ('0' + random.nextInt(2));
      }
      length = random.nextInt(8) == 0 ? lengths[random.nextInt(lengths.length)] : length;
      String text = new String(time, 0, length);
      TimeScanner fresh = new TimeScanner(TimeStyle.YMD, Optional.empty(), Optional.empty());

      boolean read = used.scan(text);

      assertThat(read).as(text).isEqualTo(fresh.scan(text));
      if (read) {
        valid++;
        assertThat(List.<Object>of(used.seconds(), used.nanos(), used.isLocal()))
            .as(text)
            .isEqualTo(List.<Object>of(fresh.seconds(), fresh.nanos(), fresh.isLocal()));
        if (i % 3 == 0) {
          used.scanClock("08:30".getBytes(ISO_8859_1), 0, 5);
        }
      }
    }
    assertThat(valid).isGreaterThan(5_000);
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
