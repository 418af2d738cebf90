package io.cistern.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.collect.Lists;
import de.siegmar.fastcsv.reader.CsvReader;
import io.cistern.internal.text.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordWriterTest {
  private static final List<String> COLUMNS = List.of("name", "value");

  @Test
  void aTableAlignsNumbersRightAndShowsControlCharacters() {
    assertThat(write(Format.TABLE, "a\u001b[2J\n", 1.5, "b", 1200L, null, null))
        .isEqualTo(
            """
            name        value
            ----------  -----
            a\\x1b[2J\\n    1.5
            b            1200

            """);
  }

  @Test
  void aLongTableHasOneHeaderAndEveryRow() {
    Object[] values = IntStream.range(0, 5000).boxed().toArray();
    assertThat(write(Format.TABLE, values).lines()).hasSize(2502).containsOnlyOnce("name  value");
  }

  @Test
  void csvTellsNullFromEmptyAndKeepsFormulasAsText() {
    assertThat(write(Format.CSV, null, "", "=1+1", -2.5, "-7", "a,\"b\""))
        .isEqualTo("name,value\n,\"\"\n'=1+1,-2.5\n-7,\"a,\"\"b\"\"\"\n");
  }

  @Test
  void anyTextComesBackFromCsvUnchangedAndNeverStartsAFormula() {
    Random random = new Random(1);
    String alphabet = "'=+-@\t\r\n\",1.e a";
    for (int i = 0; i < 5000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(5), 0, alphabet.length())
              .mapToObj(at -> alphabet.substring(at, at + 1))
              .collect(Collectors.joining());
      String csv = write(Format.CSV, text, 0);
      String field = CsvReader.builder().ofCsvRecord(csv).stream().toList().get(1).getField(0);
      assertThat(SpreadsheetText.unescape(field)).isEqualTo(text);
      if ("=+-@\t\r".indexOf(field.charAt(0)) >= 0) {
        assertThatCode(() -> new BigDecimal(field)).doesNotThrowAnyException();
      }
    }
  }

  @Test
  void jsonKeepsTypesAndIsValidWithoutRows() throws IOException {
    assertThat(write(Format.JSON)).isEqualTo("[]\n");
    assertThat(write(Format.JSONL, List.of("a"), new BigDecimal("12.50"), true, Double.NaN))
        .isEqualTo("{\"name\":[\"a\"],\"value\":12.50}\n{\"name\":true,\"value\":\"NaN\"}\n");
    assertThat(Json.MAPPER.readTree(write(Format.JSON, "\"", null, new byte[] {1}, 2)).toString())
        .isEqualTo("[{\"name\":\"\\\"\",\"value\":null},{\"name\":\"AQ==\",\"value\":2}]");
  }

  @Test
  void numbersArePlainAndReadBackExactly() {
    assertThat(ValueText.of(12_345_678.0)).isEqualTo("12345678");
    assertThat(ValueText.of(0.00001)).isEqualTo("0.00001");
    assertThat(ValueText.of(0.1f)).isEqualTo("0.1");
    new Random(2)
        .longs(5000)
        .mapToDouble(Double::longBitsToDouble)
        .forEach(d -> assertThat(Double.valueOf(ValueText.of(d))).isEqualTo(Double.valueOf(d)));
  }

  @Test
  void zonedTimesKeepTheirSecondsAndOffset() {
    assertThat(ValueText.of(Instant.EPOCH.atZone(ZoneId.of("Europe/Madrid"))))
        .isEqualTo("1970-01-01T01:00:00+01:00");
  }

  private static String write(Format format, Object... values) {
    StringWriter text = new StringWriter();
    try (RecordWriter out = RecordWriter.open(format, COLUMNS, text)) {
      Lists.partition(Arrays.asList(values), COLUMNS.size()).forEach(out::write);
    }
    return text.toString();
  }
}
