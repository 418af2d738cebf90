package io.cistern.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.cistern.ingest.readings.Importer;
import io.cistern.ingest.readings.LineProtocol;
import io.cistern.table.Input;
import io.cistern.table.UnreadableFileException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.file.CodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Damaged files may be read, in part or whole, or be refused. They may never crash a parser. */
public class MutationTest {
  private static final int ROUNDS = Integer.getInteger("cistern.mutations", 300);
  private static final byte[] SIGNS = SampleFiles.bytes("\"\\,;\t \r\n=#:-+./<>&{}[]09eEiTZ\0");

  static Stream<Arguments> samples() throws IOException {
    String accounts =
        "Accounts\naccount_id;sensor_ids;hhsize;from\n007;\"m1 m2\";2,5;13.01.26\n008;m3;1;\nTotal;;3,5;\n";
    return Stream.of(
        Arguments.of("csv", SampleFiles.bytes(SampleFiles.CSV)),
        Arguments.of(
            "spaces", SampleFiles.bytes("1773360000 0.5\n1773360060  7\n1773360120 \"8\"\n")),
        Arguments.of(
            "dates",
            SampleFiles.bytes(
                "time,v\n\"Fri, 13 Mar 2026 1:15:07.5 PM +01:00\",1e3\n13/3/26 01:00 CET,2\n")),
        Arguments.of("records", SampleFiles.bytes(accounts)),
        Arguments.of("toa5", SampleFiles.bytes(SampleFiles.TOA5)),
        Arguments.of("json", SampleFiles.bytes(SampleFiles.JSON_LINES)),
        Arguments.of(
            "json array", SampleFiles.bytes("[" + SampleFiles.JSON_LINES.replace("\n", ",") + "]")),
        Arguments.of("line protocol", SampleFiles.bytes(SampleFiles.LINE_PROTOCOL)),
        Arguments.of("green button", SampleFiles.bytes(SampleFiles.GREEN_BUTTON)),
        Arguments.of("nem12", SampleFiles.bytes(SampleFiles.NEM12)),
        Arguments.of("cmep", SampleFiles.bytes(SampleFiles.CMEP)),
        Arguments.of("annotated", SampleFiles.bytes(SampleFiles.ANNOTATED)),
        Arguments.of("wrapped json", SampleFiles.bytes(SampleFiles.WRAPPED_JSON)),
        Arguments.of(
            "days",
            SampleFiles.bytes(
                "year,month,day,tz,00:00-06:00,06:00-12:00,12:00-18:00,18:00-24:00\n2026,6,13,EDT,1,2,3,4\n")),
        Arguments.of("parquet", SampleFiles.parquet("plain")),
        Arguments.of("parquet zstd", SampleFiles.parquet("zstd-v2")),
        Arguments.of("zip", SampleFiles.zip(Map.of("a.csv", SampleFiles.bytes(SampleFiles.CSV)))),
        Arguments.of("gzip", SampleFiles.gzip(SampleFiles.bytes(SampleFiles.CSV))),
        Arguments.of("avro", SampleFiles.avro(CodecFactory.nullCodec())),
        Arguments.of("avro deflate", SampleFiles.avro(CodecFactory.deflateCodec(1))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("samples")
  protected void damagedFileGivesOnlyClearErrors(String name, byte[] sample) {
    Random random = new Random(name.hashCode());
    for (int round = 0; round < ROUNDS; round++) {
      check(mutate(sample, random), name + " in round " + round);
    }
  }

  @Test
  protected void damagedWorkbookGivesOnlyClearErrors() throws IOException {
    Random random = new Random(6);
    byte[] sample = SampleFiles.repacked(SampleFiles.workbook(), UnaryOperator.identity());
    for (int round = 0; round < ROUNDS / 6; round++) {
      check(mutate(sample, random), "zip in round " + round);
      check(
          SampleFiles.repacked(
              sample, part -> random.nextInt(6) == 0 ? mutate(part, random) : part),
          "parts in round " + round);
    }
  }

  private void check(byte[] file, String what) {
    Input input = Input.of("f", file);
    ImportOptions options =
        ImportOptions.builder()
            .zone(ZoneId.of("Europe/Madrid"))
            .fallbackSensor("f")
            .previewRows(3)
            .build();
    for (Runnable reader : readers(file, input, options)) {
      try {
        reader.run();
      } catch (UnreadableFileException e) {
        assertThat(e.getMessage())
            .as(what)
            .startsWith("Cannot read f: ")
            .doesNotContain("Exception", "java.");
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(what + ": " + new String(file, StandardCharsets.ISO_8859_1), e);
      }
    }
  }

  protected List<Runnable> readers(byte[] file, Input input, ImportOptions options) {
    return List.of(
        () -> {
          ImportResult result =
              Importer.run(input, options, Destination.NOWHERE, MutationTest::checkCause);
          assertThat(result.stored() + result.repeated() + result.rejected())
              .isEqualTo(result.read());
        },
        () ->
            LineProtocol.parse(file, Optional.empty(), Instant.EPOCH)
                .rejections()
                .forEach(MutationTest::checkCause));
  }

  protected static void checkCause(Rejection rejection) {
    assertThat(rejection.line()).isPositive();
    assertThat(rejection.cause()).isNotBlank().doesNotContain("Exception", "java.");
  }

  private static byte[] mutate(byte[] sample, Random random) {
    byte[] file = sample.clone();
    for (int edits = 1 + random.nextInt(4); edits > 0 && file.length > 0; edits--) {
      int at = random.nextInt(file.length);
      int end = Math.min(file.length, at + 1 + random.nextInt(random.nextBoolean() ? 3 : 40));
      byte[] head = Arrays.copyOf(file, at);
      switch (random.nextInt(8)) {
        case 0 -> file[at] = (byte) random.nextInt();
        case 1, 2 -> file[at] = SIGNS[random.nextInt(SIGNS.length)];
        case 3, 4 ->
            file =
                Bytes.concat(
                    head,
                    new byte[] {SIGNS[random.nextInt(SIGNS.length)]},
                    Arrays.copyOfRange(file, at, file.length));
        case 5 -> file = Bytes.concat(head, Arrays.copyOfRange(file, end, file.length));
        case 6 ->
            file =
                Bytes.concat(Arrays.copyOf(file, end), Arrays.copyOfRange(file, at, file.length));
        default -> file = random.nextBoolean() ? head : file;
      }
    }
    return file;
  }
}
