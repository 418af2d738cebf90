package io.cistern.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.Order;
import io.cistern.Settings;
import io.cistern.datastream.source.ServerSettings;
import io.cistern.datastream.source.Source;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetMetaDataImpl;
import javax.sql.rowset.RowSetProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The statements that the plug-in sends about a table without rows. No connection is made. */
class MySqlSourceTest implements MySqlTable.Queries {
  private static final List<Map.Entry<String, Integer>> COLUMNS =
      List.of(
          Map.entry("id", Types.BIGINT),
          Map.entry("ts", Types.TIMESTAMP),
          Map.entry("epoch", Types.INTEGER),
          Map.entry("level", Types.DOUBLE),
          Map.entry("site", Types.VARCHAR));

  private String lastSql = "";
  private List<Object> lastValues = List.of();

  @ParameterizedTest
  @CsvSource({
    "jdbc:mysql://127.0.0.1/water, true",
    "mariadb://127.0.0.1/water?sslMode=trust, true",
    "jdbc:mysql://me:sesame@127.0.0.1/water, false",
    "jdbc:postgresql://127.0.0.1/water, false",
    "http://127.0.0.1/water, false"
  })
  void takesOnlyItsOwnUrlsWithoutAPassword(String url, boolean taken) {
    Settings settings = new Settings(Map.of("cistern.store.old.url", url));

    assertThat(new MySqlDriver().connect(new ServerSettings("old", settings)).isPresent())
        .isEqualTo(taken);
  }

  @Test
  void learnsTheNumericColumnsAndTheCounter() {
    MySqlTable table = table("ts", "", Map.of());

    assertThat(table.columns().orElseThrow()).containsExactly("epoch", "id", "level");
    assertThat(table.sequence()).contains("id");
  }

  @Test
  void quotesNamesBindsValuesAndRoundsBoundsUpToTheColumnsUnit() {
    table("epoch", "s", Map.of("site", "O'Neil"))
        .fetch(1_500_000_000L, 3_000_000_000L, List.of("level"), Order.DESCENDING, 9);

    assertThat(lastSql)
        .isEqualTo(
            "SELECT `epoch`, `level` FROM `water`.`le``vels` WHERE `epoch` >= ? AND `epoch` < ?"
                + " AND `level` IS NOT NULL AND `site` = ? ORDER BY `epoch` DESC LIMIT 9");
    assertThat(lastValues).containsExactly(2L, 3L, "O'Neil");
  }

  @Test
  void bindsDatesAsTextAndNumbersAsNumbers() {
    table("ts", "", Map.of("id", "true"))
        .fetch(1, 86_400_000_000_000L, List.of("level"), Order.ASCENDING, 9);

    assertThat(lastValues)
        .containsExactly(
            "1970-01-01 00:00:00.000001", "1970-01-02 00:00:00.000000", BigDecimal.ONE);
  }

  @Test
  void refusesWhatMySqlWouldSilentlyConvert() {
    assertThatThrownBy(() -> table("ts", "", Map.of("id", "weir")))
        .hasMessageEndingWith("its column 'id' holds numbers, not 'weir'");
    assertThatThrownBy(() -> table("epoch", "", Map.of())).hasMessageContaining("time_unit");
    assertThatThrownBy(
            () -> table("ts", "", Map.of()).fetch(0, 1, List.of("site"), Order.ASCENDING, 1))
        .hasMessageEndingWith("its column 'site' holds no numbers");
  }

  private MySqlTable table(String time, String unit, Map<String, String> where) {
    Source.External source =
        new Source.External("old", "", "le`vels", "level", time, unit, ZoneOffset.UTC, "", where);
    return new MySqlTable(this, source, Optional.of("water"));
  }

  @Override
  public <T> T query(String sql, List<Object> values, MySqlTable.Reader<T> reader) {
    lastSql = sql;
    lastValues = values;
    try (CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet()) {
      RowSetMetaDataImpl columns = new RowSetMetaDataImpl();
      columns.setColumnCount(COLUMNS.size());
      for (int i = 1; i <= COLUMNS.size(); i++) {
        columns.setColumnLabel(i, COLUMNS.get(i - 1).getKey());
        columns.setColumnType(i, COLUMNS.get(i - 1).getValue());
      }
      columns.setAutoIncrement(1, true);
      rows.setMetaData(columns);
      return reader.read(rows);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
