package io.cistern.billing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import io.cistern.CorruptStoreException;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.datastream.AnnotationRef;
import io.cistern.formula.Rational;
import io.cistern.usage.Flag;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Read;
import io.cistern.usage.Rules;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Bills and runs that have been stored must read the same for ever. */
class GoldenBillTest {
  private static final BillingPeriod JUNE = Utility.month("2026-06");
  private static final Instant AS_OF = Instant.parse("2026-07-02T03:04:05.678Z");
  private static final Instant TIME = Utility.at("2026-06-10");

  private static Basis basis() {
    Meter meter =
        Meter.parse(
            ImmutableMap.of(
                "sensor_id", "m1", "kind", "register", "account_id", "A", "from", "2026-06-10"));
    Basis.Use use =
        new Basis.Use(
            MeterSpan.of(List.of(meter), JUNE.range(), JUNE.zone()).get(0),
            new BigDecimal("12.5"),
            BigDecimal.ONE,
            3,
            List.of(
                new Read(TIME, BigDecimal.TEN),
                new Read(TIME.plusNanos(1), new BigDecimal("22.5"))),
            List.of(new Flag(Flag.Kind.ROLLOVER, TIME, TIME.plusSeconds(9), 2)),
            List.of(new AnnotationRef("drift", 2, "Läuft")));
    Basis.Part part =
        new Basis.Part(
            JUNE.from(),
            JUNE.to(),
            "0123abcd",
            Rational.of(21),
            Rational.of(7, 10),
            new BigDecimal("13.5"),
            List.of(new Basis.Line("fixed", new BigDecimal("7.00"))));
    Account account =
        new Account(
            "A",
            "Name",
            "Address",
            "a@example.org",
            List.of("m0"),
            "t",
            "HOME",
            Map.of("hhsize", "4"));
    return new Basis(
        account, AS_OF.minusSeconds(60), new Rules(1, 2, 3, 4, 5, 6), List.of(use), List.of(part));
  }

  @Test
  void billOfFormatOneIsReadAndWrittenByteForByte() throws IOException {
    Bill bill =
        new Bill(
            "A",
            JUNE,
            Bill.Status.ESTIMATED,
            new BigDecimal("13.5"),
            BigDecimal.ONE,
            Optional.of(new BigDecimal("7.01")),
            2,
            new BigDecimal("-0.25"),
            "",
            List.of("rollover"),
            AS_OF,
            BasisCodec.encode(basis()));
    assertThat(BillCodec.encode(bill)).isEqualTo(golden(0));
    assertThat(BillCodec.decode("A", JUNE, golden(0))).isEqualTo(bill);
    assertThat(bill.basis()).isEqualTo(basis());
  }

  @Test
  void runOfFormatOneIsReadAndWrittenByteForByte() throws IOException {
    List<BigDecimal> sums = IntStream.range(7, 13).mapToObj(n -> BigDecimal.valueOf(n, 2)).toList();
    Totals totals =
        new Totals(
            1,
            2,
            3,
            4,
            5,
            6,
            sums.get(0),
            sums.get(1),
            sums.get(2),
            sums.get(3),
            sums.get(4),
            sums.get(5));
    Run run =
        new Run(
            1,
            "token",
            JUNE,
            List.of(JUNE, Utility.month("2026-05")),
            AS_OF,
            true,
            totals,
            List.of(new Unbilled("m9", JUNE.range(), BigDecimal.TEN, "note")));
    RunLog log = new RunLog(new Utility().store);
    log.claim(run);
    assertThat(RunLog.encode(run)).isEqualTo(golden(1));
    assertThat(log.all()).containsExactly(run);
  }

  @Test
  void newerOrTruncatedBillIsRefusedByName() throws IOException {
    byte[] bytes = golden(0);
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> BillCodec.decode("A", JUNE, cut))
          .hasMessage("Cannot read the bill of A for 2026-06: it is damaged");
    }
    bytes[0] = 4;
    assertThatThrownBy(() -> BillCodec.decode("A", JUNE, bytes))
        .isInstanceOf(CorruptStoreException.class)
        .hasMessageContaining("its format is 2");
  }

  private static byte[] golden(int line) throws IOException {
    return HexFormat.of()
        .parseHex(
            Resources.readLines(Resources.getResource("golden/bills-1.hex"), UTF_8).get(line));
  }
}
