package io.cistern.account;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.export.CollectionExport;
import io.cistern.ingest.records.RecordImporter;
import io.cistern.table.Labels;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Accounts and meters as files. What is exported can be imported again unchanged. */
public final class AccountFiles {
  /** Imports accounts files. */
  public static final RecordImporter<Account> ACCOUNTS = new RecordImporter<>(new AccountKind());

  /** Imports meters files. */
  public static final RecordImporter<Meter> METERS = new RecordImporter<>(new MeterKind());

  private AccountFiles() {}

  /** Exports any collection; accounts and meters in the form that their imports read. */
  public static CollectionExport export(Store store, String name, Optional<Instant> asOf) {
    CollectionExport all = new CollectionExport(store, name, asOf);
    List<Column> columns = new ArrayList<>(all.schema().columns());
    int keys = all.schema().keyCount();
    if (name.equalsIgnoreCase(Meters.CONTAINER)) {
      return all.reshaped(
          new Schema(columns.subList(keys, columns.size()), 0),
          values -> values.subList(keys, columns.size()));
    }
    int sensors = Iterables.indexOf(columns, column -> Labels.same(column.name(), "sensor_ids"));
    if (!name.equalsIgnoreCase(Accounts.CONTAINER) || sensors < 0) {
      return all;
    }
    columns.set(sensors, Column.of(columns.get(sensors).name(), ColumnType.STRING));
    return all.reshaped(
        new Schema(columns, keys),
        values -> {
          if (values.get(sensors) instanceof List<?> ids) {
            values.set(sensors, Joiner.on(' ').join(ids));
          }
          return values;
        });
  }
}
