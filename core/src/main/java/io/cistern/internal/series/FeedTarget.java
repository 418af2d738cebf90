package io.cistern.internal.series;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.internal.catalog.Definition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of a time series, looked up once for the many readings that a feed brings. It serves
 * until the catalog changes. Thread-safe.
 */
public final class FeedTarget {
  private static final Interner<List<Column>> LAYOUTS = Interners.newWeakInterner();

  /** A row's key, and the times that it holds. */
  private record Row(byte[] key, long from, long to) {}

  private final Definition series;
  private final Object edition;
  private final List<Column> layout;

  /** The row of the last reading. It is immutable, so threads may race for it. */
  private @Nullable Row row;

  /**
   * Creates a target.
   *
   * @param edition the catalog's, from before the series was looked up
   * @param columns names of value columns of the series, in the order in which their values come
   */
  public FeedTarget(Object edition, Definition series, List<String> columns) {
    this.edition = edition;
    this.series = series.requireKind(ContainerInfo.Kind.TIME_SERIES);
    List<Column> stored = new ArrayList<>();
    for (String name : columns) {
      int index = series.schema().require(name);
      stored.add(Column.of(series.storedNames().get(index), series.schema().column(index).type()));
    }
    this.layout = LAYOUTS.intern(List.copyOf(stored));
  }

  /** Returns whether it was looked up in this edition of the catalog. */
  public boolean isOf(Object catalogEdition) {
    return edition == catalogEdition;
  }

  Definition series() {
    return series;
  }

  /** Returns the columns under their stored names. Equal layouts are one object. */
  List<Column> layout() {
    return layout;
  }

  /** Returns the key of the row that holds a time. Do not change it. */
  byte[] rowKey(long time) {
    Row known = row;
    if (known == null || time < known.from() || time >= known.to()) {
      byte[] key = SeriesTable.rowKey(series.info(), time);
      long to = SeriesTable.bucketEnd(series.info().bucket(), time);
      known = new Row(key, SeriesTable.bucketStart(series.info().bucket(), time), to);
      row = known;
    }
    return known.key();
  }
}
