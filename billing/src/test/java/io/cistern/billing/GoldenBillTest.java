package io.cistern.billing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import io.cistern.CorruptStoreException;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.billing.ledger.BillCodec;
import io.cistern.billing.ledger.RunCodec;
import io.cistern.datastream.AnnotationRef;
import io.cistern.formula.Rational;
import io.cistern.usage.Carried;
import io.cistern.usage.CatchUp;
import io.cistern.usage.Flag;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Read;
import io.cistern.usage.Rules;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bills and runs that have been stored must read the same for ever. */
class GoldenBillTest {
  private static final BillingPeriod JUNE = Utility.month("2026-06");
  private static final Instant AS_OF = Instant.parse("2026-07-02T03:04:05.678Z");
  private static final Instant TIME = Utility.at("2026-06-10");

  private static final Signature SIGNED = new Signature("clerk", "why");

  /** The bill of both fixtures. Format 2 has more to say. */
  private static Bill bill(int format) {
    Meter meter =
        Meter.parse(
            ImmutableMap.of(
                "sensor_id", "m1", "kind", "register", "account_id", "A", "from", "2026-06-10"));
    MeterSpan span = MeterSpan.of(List.of(meter), JUNE.range(), JUNE.zone()).get(0);
    Basis.Use use =
        new Basis.Use(
            format == 1 ? span : span.between(Duration.ZERO, Duration.ofDays(31)),
            new BigDecimal("12.5"),
            BigDecimal.ONE,
            3,
            List.of(
                new Read(TIME, BigDecimal.TEN, false),
                new Read(TIME.plusNanos(1), new BigDecimal("22.5"), format == 2)),
            format == 1 ? Carried.NONE : new Carried(new BigDecimal("-10"), new BigDecimal("0.5")),
            format == 1 ? List.of() : List.of(new CatchUp(3, 70.5, 1, 4)),
            List.of(new Flag(Flag.Kind.ROLLOVER, TIME, TIME.plusSeconds(9), 2)),
            List.of(new AnnotationRef("drift", 2, "Läuft")));
    Basis.Part part =
        new Basis.Part(
            JUNE.from(),
            JUNE.to(),
            "0123abcd",
            6,
            Rational.of(21),
            Rational.of(7, 10),
            Rational.of(27, 2),
            List.of(new Basis.Line("fixed", new BigDecimal("7.00"))),
            format == 1 ? Map.of() : Map.of("usage_deduct", Rational.of(1, 3)),
            format == 1 ? Map.of() : Map.of("season", "Summer"));
    Account account =
        new Account(
            "A",
            "Name",
            "Address",
            "a@example.org",
            List.of("m0"),
            "t",
            "HOME",
            Map.of("hhsize", "4"),
            format == 1
                ? List.of()
                : List.of(new Account.Earlier(JUNE.from().plusDays(3), "hhsize", "3")));
    Rules rules =
        Rules.of(
            Map.of(
                "max.missing.percent",
                1,
                "reverse.liters",
                2,
                "max.flow",
                3,
                "flow.seconds",
                4,
                "equal.spacings",
                5,
                "climbing.readings",
                6));
    Basis basis =
        new Basis(
            format,
            account,
            AS_OF.minusSeconds(60),
            rules,
            List.of(use),
            List.of(part),
            format == 1
                ? Optional.empty()
                : Optional.of(
                    new Release(
                        Release.Way.ESTIMATE,
                        new BigDecimal("13.5"),
                        Hold.Code.NO_CLOSING_READ,
                        "May",
                        SIGNED,
                        Map.of("irrigation", new BigDecimal("13.5")))),
            format == 1
                ? List.of()
                : List.of(new Basis.Extra("credit", new BigDecimal("-0.25"), SIGNED)));
    Optional<BigDecimal> total = Optional.of(new BigDecimal("7.01"));
    Bill bill =
        new Bill(
            "A",
            JUNE,
            Bill.Status.ESTIMATED,
            new BigDecimal("13.5"),
            BigDecimal.ONE,
            total,
            total,
            2,
            new BigDecimal("-0.25"),
            "",
            "",
            List.of("rollover"),
            AS_OF,
            BasisCodec.encode(basis),
            Bill.NOT_ISSUED);
    assertThat(bill.basis()).isEqualTo(basis);
    return bill;
  }

  private static Run run(int format) {
    List<BigDecimal> sums = IntStream.range(7, 13).mapToObj(n -> BigDecimal.valueOf(n, 2)).toList();
    return new Run(
        1,
        "token",
        format == 1 ? List.of("token") : List.of("token.a", "token.b"),
        JUNE,
        List.of(JUNE, Utility.month("2026-05")),
        AS_OF,
        true,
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
            sums.get(5)),
        List.of(new Unbilled("m9", JUNE.range(), BigDecimal.TEN, "note")),
        format == 1
            ? new Decision(Decision.Kind.BILL, new Signature("", ""))
            : new Decision(Decision.Kind.CANCEL, SIGNED, 7),
        format == 1 ? AS_OF : AS_OF.plusSeconds(5));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void billAndRunOfEveryFormatAreRead(int format) throws IOException {
    assertThat(BillCodec.decode("A", JUNE, golden(format, 0))).isEqualTo(bill(format));
    assertThat(RunCodec.decode(1, "token", JUNE, golden(format, 1))).isEqualTo(run(format));
  }

  @Test
  void billAndRunAreWrittenByteForByte() throws IOException {
    assertThat(BillCodec.encode(bill(2))).isEqualTo(golden(2, 0));
    assertThat(RunCodec.encode(run(2))).isEqualTo(golden(2, 1));
  }

  @Test
  void anyAvroReaderWithTheSchemaFindsTheChargeLines() throws IOException {
    BinaryDecoder in = DecoderFactory.get().binaryDecoder(golden(2, 0), null);
    assertThat(in.readLong()).isEqualTo(2);
    Schema schema =
        new Schema.Parser()
            .parse(
                Resources.toString(Resources.getResource("io/cistern/billing/bill-2.avsc"), UTF_8));
    assertThat(new GenericDatumReader<GenericRecord>(schema).read(null, in).toString())
        .contains(
            "\"total\": \"7.01\"", "\"lines\": [{\"name\": \"fixed\", \"amount\": \"7.00\"}]");
    assertThat(in.isEnd()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void newerOrTruncatedBillIsRefusedByName(int format) throws IOException {
    byte[] bytes = golden(format, 0);
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> BillCodec.decode("A", JUNE, cut).basis())
          .isInstanceOf(CorruptStoreException.class)
          .hasMessageContainingAll("for 2026-06", "it is damaged");
    }
    bytes[0] = 6;
    assertThatThrownBy(() -> BillCodec.decode("A", JUNE, bytes))
        .isInstanceOf(CorruptStoreException.class)
        .hasMessageContaining("its format is 3");
  }

  private static byte[] golden(int format, int line) throws IOException {
    URL fixture = Resources.getResource("golden/bills-" + format + ".hex");
    return HexFormat.of().parseHex(Resources.readLines(fixture, UTF_8).get(line));
  }
}
