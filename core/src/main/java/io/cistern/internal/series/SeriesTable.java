package io.cistern.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.cistern.CorruptStoreException;
import io.cistern.column.Nanos;
import io.cistern.container.Bucket;
import io.cistern.container.ContainerInfo;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.TableSpec;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.LongStream;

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

  private static final int MONTH_LENGTH = "yyyy-MM".length();
  private static final int DAY_LENGTH = "yyyy-MM-dd".length();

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
    return rowKey(series.name(), series.bucket(), nanos);
  }

  static byte[] rowKey(String container, Bucket bucket, long nanos) {
    return (container + "#" + text(bucket, nanos)).getBytes(UTF_8);
  }

  /** Returns what the qualifiers of the segments that start in an hour begin with. */
  static String hourText(long nanos) {
    return text(Bucket.HOUR, nanos);
  }

  private static String text(Bucket bucket, long nanos) {
    LocalDateTime time = Nanos.toUtc(nanos);
    String day = time.toLocalDate().toString();
    return switch (bucket) {
      case MONTH -> day.substring(0, MONTH_LENGTH);
      case DAY -> day;
      case HOUR -> day + (time.getHour() < 10 ? "T0" : "T") + time.getHour();
    };
  }

  /** Returns how much time a row holds, which the length of its key shows. */
  static Bucket bucketOf(byte[] rowKey) {
    int length = rowKey.length - 1 - Bytes.lastIndexOf(rowKey, (byte) '#');
    return length <= MONTH_LENGTH ? Bucket.MONTH : length <= DAY_LENGTH ? Bucket.DAY : Bucket.HOUR;
  }

  /** Returns the first time that a row holds. */
  static long start(byte[] rowKey) {
    String key = new String(rowKey, UTF_8);
    String rest =
        switch (bucketOf(rowKey)) {
          case MONTH -> "-01T00:00:00Z";
          case DAY -> "T00:00:00Z";
          case HOUR -> ":00:00Z";
        };
    try {
      return Nanos.of(Instant.parse(key.substring(key.indexOf('#') + 1) + rest));
    } catch (DateTimeParseException e) {
      throw new CorruptStoreException("Cannot read the row " + key + ": its key names no time", e);
    }
  }

  /** Returns the first time after those that a row holds. */
  static long end(byte[] rowKey) {
    return bucketEnd(bucketOf(rowKey), start(rowKey));
  }

  static long hourOf(long nanos) {
    return nanos - Math.floorMod(nanos, Nanos.PER_HOUR);
  }

  /**
   * Returns the start of each hour with a time from {@code from} up to, but without, {@code to}.
   */
  static List<Long> hours(long from, long to) {
    return LongStream.iterate(hourOf(from), hour -> hour < to, hour -> hour + Nanos.PER_HOUR)
        .boxed()
        .toList();
  }

  /** Does as {@link #rows}, for a series with rows of several lengths. */
  static List<RowRange> rowsOfAnyLength(String container, long from, long to) {
    byte[] month = rowKey(container, Bucket.MONTH, from);
    byte[] day = rowKey(container, Bucket.DAY, from);
    return List.of(
        new RowRange(month, RowRange.after(month)),
        new RowRange(day, RowRange.after(day)),
        new RowRange(
            rowKey(container, Bucket.HOUR, from),
            RowRange.after(rowKey(container, Bucket.HOUR, to - 1))));
  }

  /** Returns the rows that hold the times from {@code from} up to a later {@code to}. */
  static RowRange rows(ContainerInfo series, long from, long to) {
    return new RowRange(rowKey(series, from), RowRange.after(rowKey(series, to - 1)));
  }

  /** Returns the first time of the bucket that holds the given one. */
  static long bucketStart(Bucket bucket, long nanos) {
    return Nanos.of(startOf(bucket, nanos).toInstant(ZoneOffset.UTC));
  }

  /** Returns the first time after the bucket that holds the given one. */
  static long bucketEnd(Bucket bucket, long nanos) {
    LocalDateTime start = startOf(bucket, nanos);
    LocalDateTime end =
        switch (bucket) {
          case MONTH -> start.plusMonths(1);
          case DAY -> start.plusDays(1);
          case HOUR -> start.plusHours(1);
        };
    return Nanos.of(end.toInstant(ZoneOffset.UTC));
  }

  private static LocalDateTime startOf(Bucket bucket, long nanos) {
    LocalDateTime time = Nanos.toUtc(nanos);
    return switch (bucket) {
      case MONTH -> time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1);
      case DAY -> time.truncatedTo(ChronoUnit.DAYS);
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
    };
  }
}
