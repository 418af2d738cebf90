package io.cistern.export;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import io.cistern.Cursor;
import io.cistern.account.Accounts;
import io.cistern.account.Meters;
import io.cistern.billing.Bills;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.output.RecordWriter;
import io.cistern.table.Labels;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows of a collection. Accounts and meters come in the form that their imports read. */
public final class CollectionExport implements RowExport {
  private final RowCollection<Row> rows;
  private final Predicate<Row> committed;
  private final Schema schema;
  private final int skipped;
  private final int sensors;

  public CollectionExport(Store store, String name, Optional<Instant> asOf) {
    RowCollection<Row> now = store.collection(name);
    rows = asOf.map(now::asOf).orElse(now);
    committed = Bills.committedIn(store, rows.info());
    Schema stored = rows.info().schema();
    List<Column> columns = new ArrayList<>(stored.columns());
    skipped = name.equalsIgnoreCase(Meters.CONTAINER) ? stored.keyCount() : 0;
    sensors =
        name.equalsIgnoreCase(Accounts.CONTAINER)
            ? Iterables.indexOf(columns, column -> Labels.same(column.name(), "sensor_ids"))
            : -1;
    if (sensors >= 0) {
      columns.set(sensors, Column.of(columns.get(sensors).name(), ColumnType.STRING));
    }
    schema = new Schema(columns.subList(skipped, columns.size()), stored.keyCount() - skipped);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public long writeTo(RecordWriter out) {
    long count = 0;
    try (Cursor<Row> all = rows.scan(KeyRange.ALL).filter(committed)) {
      for (; all.hasNext(); count++) {
        List<@Nullable Object> values =
            new ArrayList<>(all.next().values().subList(skipped, skipped + schema.size()));
        if (sensors >= 0 && values.get(sensors) instanceof List<?> ids) {
          values.set(sensors, Joiner.on(' ').join(ids));
        }
        out.write(values);
      }
    }
    return count;
  }
}
