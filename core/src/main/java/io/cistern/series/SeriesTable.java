package io.cistern.series;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.column.Nanos;
import io.cistern.container.Bucket;
import io.cistern.container.ContainerInfo;
import io.cistern.storage.CellQuery;
import io.cistern.storage.RowRange;
import io.cistern.storage.TableSpec;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The layout of the series table: a row for each container and bucket, a cell for each segment. */
public final class SeriesTable {
  public static final String NAME = "series";

  /** The family of segments. */
  public static final String READINGS = "r";

  /** The family of the history cells of packed segments. */
  public static final String HISTORY = "h";

  public static final TableSpec SPEC =
      new TableSpec(
          NAME,
          List.of(
              new TableSpec.Family(HISTORY, 1, false), new TableSpec.Family(READINGS, 1, false)));

  static final CellQuery READINGS_ONLY = CellQuery.LATEST.inFamilies(READINGS);

  private SeriesTable() {}

  /** Returns every row of a container, whose name must be spelt as it was created. */
  public static RowRange rowsOf(String container) {
    return RowRange.prefix((container + "#").getBytes(UTF_8));
  }

  /** Returns the name of the container that a row belongs to. */
  public static String containerOf(byte[] rowKey) {
    String key = new String(rowKey, UTF_8);
    return key.substring(0, Math.max(0, key.indexOf('#')));
  }

  /** Returns the key of the row that holds a time, such as {@code READING_m42#2026-03}. */
  static byte[] rowKey(ContainerInfo series, long nanos) {
    LocalDateTime time = Nanos.toUtc(nanos);
    String day = time.toLocalDate().toString();
    String bucket =
        switch (series.bucket()) {
          case MONTH -> day.substring(0, "yyyy-MM".length());
          case DAY -> day;
          case HOUR -> day + (time.getHour() < 10 ? "T0" : "T") + time.getHour();
        };
    return (series.name() + "#" + bucket).getBytes(UTF_8);
  }

  /** Returns the rows that hold the times from {@code from} up to a later {@code to}. */
  static RowRange rows(ContainerInfo series, long from, long to) {
    return new RowRange(rowKey(series, from), RowRange.after(rowKey(series, to - 1)));
  }

  /** Returns the first time after the bucket that holds the given one. */
  static long bucketEnd(Bucket bucket, long nanos) {
    LocalDateTime time = Nanos.toUtc(nanos);
    LocalDateTime end =
        switch (bucket) {
          case MONTH -> time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1).plusMonths(1);
          case DAY -> time.truncatedTo(ChronoUnit.DAYS).plusDays(1);
          case HOUR -> time.truncatedTo(ChronoUnit.HOURS).plusHours(1);
        };
    return Nanos.of(end.toInstant(ZoneOffset.UTC));
  }
}
