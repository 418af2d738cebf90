package io.cistern.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Nanos;
import io.cistern.internal.number.Decimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScannerTest {
  private final NumberScanner number = new NumberScanner();

  private boolean scan(String text, char mark) {
    byte[] bytes = ("x" + text + "9").getBytes(UTF_8);
    return number.scan(bytes, 1, bytes.length - 1, mark);
  }

  @Test
  void decimalsGiveTheNearestDoubleAndTellWhenDigitsAreLost() {
    Random random = new Random(1);
    for (int i = 0; i < 30_000; i++) {
      BigDecimal exact =
          new BigDecimal(new BigInteger(1 + random.nextInt(70), random), random.nextInt(20));
      exact = random.nextBoolean() ? exact : exact.negate();
      char mark = random.nextBoolean() ? '.' : ',';
      String text = exact.toPlainString().replace('.', mark);
      assertThat(scan(text, mark)).as(text).isTrue();
      assertThat(number.value()).as(text).isEqualTo(Double.parseDouble(exact.toString()));
      BigDecimal error = new BigDecimal(number.value()).subtract(exact).abs();
      if (exact.scale() == 0) {
        assertThat(number.isRounded())
            .as(text)
            .isEqualTo(Decimals.shortest(number.value()).compareTo(exact) != 0);
      } else if (!text.endsWith("0")) {
        int side = error.add(error).compareTo(exact.ulp());
        assertThat(number.isRounded() ? side >= 0 : side <= 0).as(text).isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        ".",
        "1.2.3",
        "1,23",
        "0,123",
        "1,234 567",
        "1e",
        ".e1",
        "1e+",
        "1e1x",
        "1e999",
        "0x10",
        "1d",
        "12 L",
        "NaN"
      })
  void otherTextIsNoNumber(String text) {
    assertThat(scan(text, '.')).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PLAIN   | 2026-03-01T08:30:15.123456789Z       | 2026-03-01T08:30:15.123456789Z
          PLAIN   | 2026-3-1 8:30                        | 2026-03-01T08:30:00Z
          PLAIN   | 20260301T083015+01                   | 2026-03-01T07:30:15Z
          PLAIN   | 2026-03-01 08:30:00 -0330            | 2026-03-01T12:00:00Z
          PLAIN   | 2026-03-01 08:30:00 +0000 UTC        | 2026-03-01T08:30:00Z
          PLAIN   | 2026-03-01T08:30+01:00[Europe/Paris] | 2026-03-01T07:30:00Z
          PLAIN   | 2026-07-01 08:30 CEST                | 2026-07-01T06:30:00Z
          PLAIN   | Sun, 1st March 2026 12:05 am GMT     | 2026-03-01T00:05:00Z
          PLAIN   | 1. Dezember 2026, 08.30              | 2026-12-01T08:30:00Z
          PLAIN   | Feb 28, 2026 24:00:00                | 2026-03-01T00:00:00Z
          PLAIN   | 2026-03-01 12 PM                     | 2026-03-01T12:00:00Z
          DMY     | 1/3/99 1:05 PM                       | 1999-03-01T13:05:00Z
          MDY     | 03-01-26                             | 2026-03-01T00:00:00Z
          YMD     | 26-3-1 08:30:00                      | 2026-03-01T08:30:00Z
          COMPACT | 202603010830                         | 2026-03-01T08:30:00Z
          COMPACT | 2026030108                           | 2026-03-01T08:00:00Z
          EPOCH   | 1772353800.25                        | 2026-03-01T08:30:00.250Z
          EPOCH   | 1772353800000001                     | 2026-03-01T08:30:00.000001Z
          SERIAL  | 46082.354166666664                   | 2026-03-01T08:30:00Z
          PLAIN   | 2026-02-29                           |
          PLAIN   | 2026-03-01 24:01                     |
          PLAIN   | 2026-03-01 13:00 PM                  |
          PLAIN   | 2026-03-01 08:30 IST                 |
          PLAIN   | 2026-03-01 08                        |
          PLAIN   | 2026-03-01 08:30:1                   |
          PLAIN   | 01/03/2026                           |
          DMY     | 1/3/202                              |
          EPOCH   | 1.77235E+12                          |
          EPOCH   | 19999999999999999999                 |
          """)
  void timesAreReadOrRefused(TimeStyle style, String text, @Nullable Instant expected) {
    TimeScanner time =
        new TimeScanner(style, Optional.empty(), Optional.of(ZoneId.of("Europe/Madrid")));
    assertThat(time.scan(text) ? Instant.ofEpochSecond(time.seconds(), time.nanos()) : null)
        .isEqualTo(expected);
  }

  @Test
  void isoTimesAgreeWithTheJdk() {
    Random random = new Random(2);
    TimeScanner time = new TimeScanner(TimeStyle.PLAIN, Optional.empty(), Optional.empty());
    for (int i = 0; i < 20_000; i++) {
      Instant instant = Nanos.toInstant(random.nextLong() >> random.nextInt(1, 16));
      String text =
          instant.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 49))).toString();
      assertThat(time.scan(text)).as(text).isTrue();
      assertThat(Instant.ofEpochSecond(time.seconds(), time.nanos())).isEqualTo(instant);
    }
  }
}
