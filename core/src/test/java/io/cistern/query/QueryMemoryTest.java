package io.cistern.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.UnavailableException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Few rows, but wide or long ones, against the fixture's limit of 500,000 bytes. */
class QueryMemoryTest extends QueryFixture {
  private static final int ROWS = 100;

  @BeforeEach
  void fill() {
    List<Column> columns = new ArrayList<>(List.of(Column.of("time", ColumnType.TIMESTAMP)));
    IntStream.range(0, 500).forEach(n -> columns.add(Column.of("c" + n, ColumnType.DOUBLE)));
    Schema wide = new Schema(columns, 1);
    Schema notes =
        Schema.keyed(Column.of("id", ColumnType.INT), Column.of("note", ColumnType.STRING));
    var readings = store.putTimeSeries(ContainerInfo.timeSeries("wide", wide));
    var texts = store.putCollection(ContainerInfo.collection("notes", notes));
    for (int row = 0; row < ROWS; row++) {
      Object[] values = new Object[wide.size()];
      Arrays.fill(values, (double) row);
      values[0] = START.plusSeconds(60L * row);
      readings.put(wide.row(values));
      texts.put(notes.row(row, row + "x".repeat(10_000)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * FROM wide ORDER BY c7               | rows to sort
          SELECT id FROM notes ORDER BY note           | rows to sort
          SELECT COUNT(*) FROM notes GROUP BY note     | groups
          SELECT MAX(note) FROM notes GROUP BY id      | groups
          SELECT MAX_ROWS(c1 - c2) FROM wide           | equal rows
          SELECT MAX_ROWS(id * 0) FROM notes           | equal rows
          """)
  void whatAQueryHoldsIsLimitedInBytesAndGivenBack(String query, String what) {
    assertThatThrownBy(() -> answer(query))
        .hasMessageStartingWith("Cannot hold more than 500,000 bytes of " + what + " in memory");
    assertThat(answer("SELECT COUNT(*) FROM wide")).isEqualTo("100");
  }

  @Test
  void aRowOfComputedTextIsLimited() {
    assertThatThrownBy(() -> answer("SELECT " + "UPPER(note), ".repeat(50) + "id FROM notes"))
        .hasMessageContaining("bytes of text in one row");
  }

  @Test
  void aLimitKeepsWideRowsWithinTheMemory() {
    assertThat(answer("SELECT * FROM wide ORDER BY c7 DESC LIMIT 2")).endsWith(" 98.0");
  }

  @Test
  void queriesShareTheLimit() {
    String overHalf = "SELECT * FROM wide WHERE c0 < 20 ORDER BY c7";
    try (QueryResult first = Query.parse(overHalf).run(store)) {
      assertThatThrownBy(() -> answer(overHalf))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("while other queries run");
    }
    assertThat(answer(overHalf)).endsWith(" 19.0");
  }
}
