package io.cistern.account;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.export.CollectionExport;
import io.cistern.ingest.records.RecordImporter;
import io.cistern.table.Labels;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Accounts and meters as files. What is exported can be imported again unchanged. */
public final class AccountFiles {
  /** Imports accounts files. */
  public static final RecordImporter<AccountRow> ACCOUNTS = new RecordImporter<>(new AccountKind());

  /** Imports meters files. */
  public static final RecordImporter<Meter> METERS = new RecordImporter<>(new MeterKind());

  /** Imports calendar files. */
  public static final RecordImporter<Map<String, String>> CALENDAR =
      new RecordImporter<>(new CalendarKind());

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
    return name.equalsIgnoreCase(Accounts.CONTAINER)
        ? withSensorsAsText(withRowForEachDate(all))
        : all;
  }

  /** The column of earlier values becomes valid_from, in place of an attribute of that name. */
  private static CollectionExport withRowForEachDate(CollectionExport all) {
    Schema schema = all.schema();
    int history = schema.indexOf(AccountRows.EARLIER);
    if (history < 0) {
      return all;
    }
    List<Column> columns = new ArrayList<>(schema.columns());
    columns.removeIf(
        column ->
            column.name().equalsIgnoreCase(AccountRows.EARLIER)
                || column.name().equalsIgnoreCase(AccountRow.VALID_FROM));
    List<Column> kept = List.copyOf(columns);
    columns.add(Column.of(AccountRow.VALID_FROM, ColumnType.STRING));
    AccountRows codec = new AccountRows(schema);
    return all.expanded(
        new Schema(columns, schema.keyCount()),
        stored -> {
          Account account = codec.read(schema.row(stored.toArray()));
          return Lists.transform(
              AccountRow.of(account),
              row -> {
                List<@Nullable Object> values = new ArrayList<>();
                for (Column column : kept) {
                  String name = column.name();
                  boolean dated =
                      account.earlier().stream().anyMatch(old -> Labels.same(old.column(), name));
                  values.add(
                      dated
                          ? Strings.emptyToNull(row.values().value(name))
                          : stored.get(schema.indexOf(name)));
                }
                values.add(row.validFrom().map(LocalDate::toString).orElse(null));
                return values;
              });
        });
  }

  private static CollectionExport withSensorsAsText(CollectionExport all) {
    List<Column> columns = new ArrayList<>(all.schema().columns());
    int sensors = Iterables.indexOf(columns, column -> Labels.same(column.name(), Account.SENSORS));
    if (sensors < 0) {
      return all;
    }
    columns.set(sensors, Column.of(columns.get(sensors).name(), ColumnType.STRING));
    return all.reshaped(
        new Schema(columns, all.schema().keyCount()),
        values -> {
          if (values.get(sensors) instanceof List<?> ids) {
            values.set(sensors, Joiner.on(' ').join(ids));
          }
          return values;
        });
  }
}
