package io.cistern.datastream.source;

import com.google.common.collect.ImmutableSortedSet;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.container.Column;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Points in a time series of this store. */
record ContainerSource(Store store, String container, Optional<Instant> asOf)
    implements PointSource {
  @Override
  public Optional<Set<String>> columns() {
    return Optional.of(
        store.timeSeries(container).info().schema().valueColumns().stream()
            .filter(column -> column.type().isNumeric())
            .map(Column::name)
            .collect(ImmutableSortedSet.toImmutableSortedSet(String.CASE_INSENSITIVE_ORDER)));
  }

  @Override
  public Cursor<Batch> read(TimeRange range, List<String> columns, Order order) {
    TimeSeries<Row> series = store.timeSeries(container);
    for (String name : columns) {
      Schema schema = series.info().schema();
      if (!schema.column(schema.require(name)).type().isNumeric()) {
        throw new CisternException("Cannot use the column '" + name + "': it holds no numbers");
      }
    }
    return asOf.map(series::asOf).orElse(series).batches(range, columns, order);
  }
}
