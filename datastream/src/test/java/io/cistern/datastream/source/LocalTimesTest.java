package io.cistern.datastream.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * In Madrid, 02:00 to 03:00 on 25 October 2026 is first 00:00Z to 01:00Z, and then an hour later.
 */
class LocalTimesTest {
  /** Rows like {@code 02:30=3}, in the order of writing. */
  private record WrittenRows(List<String> rows, Optional<String> sequence)
      implements RemoteDatabase.RemoteTable {
    @Override
    public Optional<Set<String>> columns() {
      return Optional.empty();
    }

    @Override
    public RemoteDatabase.Page fetch(
        long from, long to, List<String> columns, Order order, int limit) {
      Batch page = RemoteDatabase.newBatch(columns, List.of());
      IntStream.range(0, rows.size())
          .boxed()
          .filter(row -> time(row) >= from && time(row) < to)
          .sorted(Comparator.comparingLong(this::time))
          .limit(limit)
          .forEach(
              row -> {
                page.addTime(time(row));
                page.column(0).addDouble(Double.parseDouble(rows.get(row).substring(6)));
                if (columns.size() > 1) {
                  page.column(1).addDouble(row);
                }
              });
      return new RemoteDatabase.Page(page, page.size() == limit);
    }

    @Override
    public List<String> textColumns() {
      return List.of();
    }

    @Override
    public boolean holdsInstants() {
      return false;
    }

    @Override
    public List<String> seriesColumns(long from, long to) {
      return List.of();
    }

    @Override
    public List<RemoteDatabase.Series> series(List<String> by, long from, long to) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void checkNothingIsHidden(long from, long to) {}

    private long time(int row) {
      return Nanos.of(Instant.parse("2026-10-25T" + rows.get(row).substring(0, 5) + ":00Z"));
    }
  }

  private static String read(String rows, boolean sequenced) {
    Source.External source =
        new Source.External(
            "s", "", "t", "v", "time", "", ZoneId.of("Europe/Madrid"), "", Map.of());
    WrittenRows table =
        new WrittenRows(
            Splitter.on(' ').splitToList(rows), Optional.of("id").filter(id -> sequenced));
    List<String> points = new ArrayList<>();
    for (Batch batch :
        new ExternalSource(table, source)
            .read(TimeRange.ALL, List.of("v"), Order.ASCENDING)
            .toList()) {
      for (int row = 0; row < batch.size(); row++) {
        points.add(
            Nanos.toInstant(batch.time(row)).toString().substring(11, 16)
                + "="
                + (int) batch.column(0).getDouble(row));
      }
    }
    return String.join(" ", points);
  }

  @ParameterizedTest
  @CsvSource({
    "01:30=1 02:00=2 02:30=3 02:00=4 02:30=5,         true,  23:30=1 00:00=2 00:30=3 01:00=4 01:30=5",
    "01:30=1 02:00=2 02:00=2 02:30=3 02:00=4 02:00=4, true,  23:30=1 00:00=2 00:30=3 01:00=4",
    "01:30=1 02:30=2,                                 true,  23:30=1 00:30=2",
    "02:30=2 03:30=3,                                 true,  01:30=2 02:30=3",
    "02:00=2 02:00=2 02:30=3 02:30=3,                 false, 00:00=2 00:30=3 01:00=2 01:30=3",
    "01:30=1 02:30=2 03:30=3,                         false, 23:30=1 00:30=2 02:30=3",
  })
  void repeatedHourIsPlacedAsInAFile(String local, boolean sequenced, String utc) {
    assertThat(read(local, sequenced)).isEqualTo(utc);
  }

  @ParameterizedTest
  @CsvSource({
    "02:00=1 02:30=2, true",
    "01:00=0 02:10=1 02:10=2 02:10=3, true",
    "01:00=0 02:10=1 02:10=2, false"
  })
  void hourThatOrderDoesNotSettleIsAnError(String local, boolean sequenced) {
    assertThatThrownBy(() -> read(local, sequenced)).hasMessageContaining("it cannot be told");
  }
}
