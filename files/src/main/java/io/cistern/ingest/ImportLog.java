package io.cistern.ingest;

import com.google.common.base.Suppliers;
import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.container.Version;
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
  private static final Column HOLDS = Column.of("holds", ColumnType.STRING);
  private static final String READINGS = "readings";
  private static final String RECORDS = "records";
  private static final Schema REVERTED =
      Schema.keyed(ID, Column.of("reverted", ColumnType.TIMESTAMP));
  private static final List<Column> BEGUN =
      List.of(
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
          Stream.of(BEGUN, FINISHED.valueColumns(), List.of(HOLDS), REVERTED.valueColumns())
              .flatMap(List::stream)
              .toList(),
          1);

  private final Store store;
  private final Supplier<RowCollection<Row>> rows;

  public ImportLog(Store store) {
    this.store = store;
    this.rows =
        Suppliers.memoize(() -> store.putCollection(ContainerInfo.collection(CONTAINER, SCHEMA)));
  }

  /** Records an import whose readings are about to be written. */
  public void begin(String id, String file, String sha256, String format) {
    begin(id, file, sha256, format, READINGS);
  }

  /** Records an import of accounts or meters that are about to be written. */
  public void beginRecords(String id, String file, String sha256, String format) {
    begin(id, file, sha256, format, RECORDS);
  }

  private void begin(String id, String file, String sha256, String format, String holds) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    rows.get()
        .put(SCHEMA.row(id, file, sha256, format, now, null, null, null, null, null, holds, null));
  }

  /** Records that an import has ended. */
  public void finish(String id, ImportResult result) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    rows.get()
        .put(
            FINISHED.row(
                id, now, result.read(), result.stored(), result.repeated(), result.rejected()));
  }

  /** Records that an import has been taken back. */
  public void markReverted(String id) {
    rows.get().put(REVERTED.row(id, Instant.now().truncatedTo(ChronoUnit.MILLIS)));
  }

  /** Returns every import with the columns of {@link #SCHEMA}, oldest first. */
  public List<Row> list() {
    if (store.containers().find(CONTAINER).isEmpty()) {
      return List.of();
    }
    List<Row> all =
        store.collection(CONTAINER).scan(KeyRange.ALL).map(ImportLog::complete).toList();
    all.sort(Comparator.comparing(row -> row.require("started", Instant.class)));
    return all;
  }

  /** Returns the import with this id, unless the writer was something other than an import. */
  public Optional<Row> find(String writer) {
    return store
        .containers()
        .find(CONTAINER)
        .flatMap(found -> store.collection(CONTAINER).get(writer))
        .map(ImportLog::complete);
  }

  /** Returns an import, or fails with the reason why it cannot be reverted. */
  public Row requireRevertible(String id) {
    Row row =
        find(id)
            .orElseThrow(
                () ->
                    new NotFoundException(
                        "Cannot find the import " + id + ": imports lists their ids"));
    String refusal = "Cannot revert the import " + id + ": ";
    if (!holdsRecords(row) && row.get(HOLDS.name()) == null) {
      throw new CisternException(
          refusal
              + "release 0.1.0 made it, which kept no trace of other writes that gave the same values, so those"
              + " could be lost too. Import the right values with --replace, or exclude the wrong ones by an annotation");
    }
    if (holdsRecords(row)) {
      throw new CisternException(
          refusal
              + "it holds accounts or meters, not readings. Import the right file, or remove them");
    }
    return row;
  }

  /** Returns whether an import was of accounts or meters. Release 0.1.0 gave only those a UUID. */
  public static boolean holdsRecords(Row record) {
    Object holds = record.get(HOLDS.name());
    return holds == null ? String.valueOf(record.get(0)).contains("-") : holds.equals(RECORDS);
  }

  /** Returns a time on the store's clock at which an import had written no reading yet. */
  public Instant arrivalOf(String id) {
    return store.collection(CONTAINER).history(id).stream()
        .findFirst()
        .filter(
            first ->
                first
                    .row()
                    .filter(row -> row.get("finished") == null && row.get("reverted") == null)
                    .isPresent())
        .map(Version::arrival)
        .orElse(Instant.EPOCH);
  }

  /** The collection of an earlier release lacks some columns. */
  private static Row complete(Row row) {
    return SCHEMA.row(
        SCHEMA.columns().stream()
            .map(column -> row.schema().indexOf(column.name()) < 0 ? null : row.get(column.name()))
            .toArray());
  }
}
