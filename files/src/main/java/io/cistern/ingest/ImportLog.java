package io.cistern.ingest;

import com.google.common.base.Suppliers;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The collection {@code IMPORTS}: a row for each imported file, keyed by the writer id that the
 * history of its readings shows. The row is written before the readings, so an import that was cut
 * off can be traced too; it has no end and no counts.
 */
public final class ImportLog {
  /** The name of the collection. */
  public static final String CONTAINER = "IMPORTS";

  private static final Column ID = Column.of("import_id", ColumnType.STRING);
  private static final Schema BEGUN =
      Schema.keyed(
          ID,
          Column.of("file", ColumnType.STRING),
          Column.of("sha256", ColumnType.STRING),
          Column.of("format", ColumnType.STRING),
          Column.of("started", ColumnType.TIMESTAMP));
  private static final Schema FINISHED =
      Schema.keyed(
          ID,
          Column.of("finished", ColumnType.TIMESTAMP),
          Column.of("read", ColumnType.LONG),
          Column.of("stored", ColumnType.LONG),
          Column.of("repeated", ColumnType.LONG),
          Column.of("rejected", ColumnType.LONG));

  /** The columns of the collection. */
  public static final Schema SCHEMA =
      new Schema(
          Stream.concat(BEGUN.columns().stream(), FINISHED.valueColumns().stream()).toList(), 1);

  private final Store store;
  private final Supplier<RowCollection<Row>> rows;

  public ImportLog(Store store) {
    this.store = store;
    this.rows =
        Suppliers.memoize(() -> store.putCollection(ContainerInfo.collection(CONTAINER, SCHEMA)));
  }

  /** Records an import whose readings are about to be written. */
  public void begin(String id, String file, String sha256, String format) {
    rows.get()
        .put(BEGUN.row(id, file, sha256, format, Instant.now().truncatedTo(ChronoUnit.MILLIS)));
  }

  /** Records that an import has ended. */
  public void finish(String id, ImportResult result) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    rows.get()
        .put(
            FINISHED.row(
                id, now, result.read(), result.stored(), result.repeated(), result.rejected()));
  }

  /** Returns every import, oldest first. */
  public List<Row> list() {
    if (store.containers().find(CONTAINER).isEmpty()) {
      return List.of();
    }
    List<Row> all = store.collection(CONTAINER).scan(KeyRange.ALL).toList();
    all.sort(Comparator.comparing(row -> row.require("started", Instant.class)));
    return all;
  }

  /** Returns the import with this id, unless the writer was something other than an import. */
  public Optional<Row> find(String writer) {
    return store
        .containers()
        .find(CONTAINER)
        .flatMap(found -> store.collection(CONTAINER).get(writer));
  }
}
