package io.cistern.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks TQL and an independent SQL engine the same random questions about the same rows. */
class AgreesWithH2Test extends QueryFixture {
  private static final int QUERIES = 600;
  private static final List<Column> COLUMNS =
      List.of(
          Column.of("t", ColumnType.TIMESTAMP),
          Column.of("k", ColumnType.SHORT),
          Column.of("i", ColumnType.INT),
          Column.of("n", ColumnType.LONG),
          Column.of("d", ColumnType.DOUBLE),
          Column.of("s", ColumnType.STRING),
          Column.of("b", ColumnType.BOOLEAN));

  @ParameterizedTest
  @ValueSource(strings = {"series", "keyed", "indexed"})
  void agreesOnRandomQueries(String table) throws SQLException {
    Random random = new Random(table.hashCode());
    RandomQueries queries = new RandomQueries(random);
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:;DEFAULT_NULL_ORDERING=HIGH")) {
      fill(table, h2, random, queries);
      int withRows = 0;
      for (int i = 0; i < QUERIES; i++) {
        RandomQueries.Text query = queries.query(table);
        List<List<Object>> expected = ask(h2, query.sql());
        List<Row> actual = Query.parse(query.tql()).run(store).toList();
        assertThat(actual).as(query.tql()).hasSameSizeAs(expected);
        for (int row = 0; row < actual.size(); row++) {
          if (!agree(actual.get(row).values(), expected.get(row))) {
            throw new AssertionError(
                query.tql() + " gives " + actual.get(row) + ", not " + expected.get(row));
          }
        }
        withRows += actual.isEmpty() ? 0 : 1;
      }
      assertThat(withRows).isGreaterThan(QUERIES / 2);
    }
  }

  private void fill(String table, Connection h2, Random random, RandomQueries queries)
      throws SQLException {
    boolean series = table.equals("series");
    Schema schema = new Schema(COLUMNS, series ? 1 : 2);
    Map<List<Object>, Row> rows = new LinkedHashMap<>();
    while (rows.size() < 100) {
      Object[] values = {
        queries.time(),
        (short) random.nextInt(3),
        random.nextInt(21) - 10,
        random.nextInt(41) - 20L,
        (random.nextInt(41) - 20) / 4.0,
        RandomQueries.WORDS.get(random.nextInt(RandomQueries.WORDS.size())),
        random.nextBoolean()
      };
      for (int i = 2; i < values.length; i++) {
        values[i] = random.nextInt(6) == 0 ? null : values[i];
      }
      rows.put(Arrays.asList(values).subList(0, schema.keyCount()), schema.row(values));
    }
    if (series) {
      store.putTimeSeries(ContainerInfo.timeSeries(table, schema)).putAll(rows.values());
    } else {
      store.putCollection(ContainerInfo.collection(table, schema)).putAll(rows.values());
    }
    if (table.equals("indexed")) {
      for (String columns : List.of("i", "d", "s", "n,i", "k,d", "b,s")) {
        store.collection(table).createIndex(columns.replace(',', '_'), columns.split(",", -1));
      }
    }
    h2.createStatement()
        .execute(
            "CREATE TABLE "
                + table
                + " (t TIMESTAMP WITH TIME ZONE, k BIGINT, i BIGINT, n BIGINT,"
                + " d DOUBLE PRECISION, s VARCHAR, b BOOLEAN)");
    PreparedStatement insert =
        h2.prepareStatement("INSERT INTO " + table + " VALUES (?,?,?,?,?,?,?)");
    for (Row row : rows.values()) {
      for (int i = 0; i < COLUMNS.size(); i++) {
        insert.setObject(i + 1, row.get(i));
      }
      insert.execute();
    }
  }

  private static List<List<Object>> ask(Connection h2, String sql) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (PreparedStatement statement = h2.prepareStatement(sql);
        ResultSet result = statement.executeQuery()) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          Object value = result.getObject(i);
          row.add(value instanceof OffsetDateTime time ? time.toInstant() : value);
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static boolean agree(List<Object> actual, List<Object> expected) {
    return actual.size() == expected.size()
        && IntStream.range(0, actual.size())
            .allMatch(
                i ->
                    (actual.get(i) instanceof Number a && expected.get(i) instanceof Number b)
                        ? Math.abs(a.doubleValue() - b.doubleValue())
                            <= 1e-9 * Math.max(1, Math.abs(b.doubleValue()))
                        : Objects.equals(actual.get(i), expected.get(i)));
  }
}
