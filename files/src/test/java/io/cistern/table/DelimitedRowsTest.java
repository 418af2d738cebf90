package io.cistern.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedRowsTest {
  private static final String[] PIECES = {
    "a", "12", ",", ";", "\t", "\"", "\"\"", "\n", "\r\n", " ", "\u00e9", "longer than a word"
  };

  @ParameterizedTest
  @ValueSource(chars = {',', ';', '\t', ' '})
  void readsWhatAnotherLibraryWritesAcrossBlocks(char delimiter) throws IOException {
    Random random = new Random(delimiter);
    List<List<String>> written = new ArrayList<>();
    StringWriter text = new StringWriter();
    try (CsvWriter csv =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .quoteStrategy(QuoteStrategies.ALWAYS)
            .build(text)) {
      while (text.getBuffer().length() < 5 * FileLimits.ROW_BYTES / 2) {
        List<String> row =
            Stream.generate(
                    () ->
                        random
                            .ints(random.nextInt(40), 0, PIECES.length)
                            .mapToObj(i -> PIECES[i])
                            .collect(Collectors.joining()))
                .limit(3)
                .toList();
        written.add(row);
        csv.writeRecord(row);
      }
    }
    FileContent content =
        new FileContent(
            Input.of("f", text.toString().getBytes(StandardCharsets.UTF_8)),
            Optional.of(StandardCharsets.UTF_8));
    try (RowReader rows = new DelimitedGrid(content, Optional.of(delimiter)).rows()) {
      Cells row = new Cells();
      long line = 1;
      for (List<String> expected : written) {
        assertThat(rows.next(row)).isTrue();
        assertThat(row.line()).isEqualTo(line);
        assertThat(row.texts()).isEqualTo(expected);
        line += 1 + CharMatcher.is('\n').countIn(String.join("", expected));
      }
      assertThat(rows.next(row)).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(chars = {',', '\t', ' '})
  void dirtyTextReadsTheSameWhereverItIsCut(char delimiter) {
    Random random = new Random(delimiter);
    int cuts = 0;
    for (int i = 0; i < 10_000; i++) {
      byte[] text =
          random
              .ints(25, 0, PIECES.length)
              .mapToObj(piece -> PIECES[piece])
              .collect(Collectors.joining())
              .getBytes(StandardCharsets.UTF_8);
      int seen = LineSyntax.afterLastLine(text, random.nextInt(text.length));
      int cut = new DelimitedRows(text, seen, (byte) delimiter).afterLastRow();
      cuts += cut > 0 ? 1 : 0;

      List<String> inParts = rowsOf(Arrays.copyOf(text, cut), delimiter);
      inParts.addAll(rowsOf(Arrays.copyOfRange(text, cut, text.length), delimiter));

      assertThat(inParts).isEqualTo(rowsOf(text, delimiter));
    }
    assertThat(cuts).isGreaterThan(3_000);
  }

  private static List<String> rowsOf(byte[] text, char delimiter) {
    DelimitedRows reader = new DelimitedRows(text, text.length, (byte) delimiter);
    List<String> rows = new ArrayList<>();
    for (Cells row = new Cells(); reader.next(row); ) {
      rows.add(row.texts() + " " + row.fault());
    }
    return rows;
  }
}
