package io.cistern.hbase;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Settings;
import io.cistern.catalog.Catalog;
import io.cistern.container.Store;
import io.cistern.hbase.folder.Attachment;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.storage.CellQuery;
import io.cistern.storage.ConditionalChange;
import io.cistern.storage.RowChange;
import io.cistern.storage.RowScan;
import io.cistern.storage.Storage;
import io.cistern.storage.StoredRow;
import io.cistern.storage.TableSpec;
import io.cistern.store.StorageStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The storage port on an HBase connection. Jobs and tools reach HBase itself through it. */
public final class HBaseStorage implements Storage {
  private final Connection connection;
  private final TableNames names;
  private final @Nullable Attachment attachment;
  private final Lanes lanes = new Lanes();
  private final Tables tables;
  private final Reads reads;
  private final Writes writes;
  private final ServerClock clock;

  HBaseStorage(Connection connection, TableNames names, @Nullable Attachment attachment) {
    this.connection = connection;
    this.names = names;
    this.attachment = attachment;
    tables = new Tables(connection);
    reads = new Reads(connection, lanes);
    writes = new Writes(connection, lanes);
    clock = new ServerClock(connection, tables, names);
  }

  /** Returns the storage beneath a store that {@link Cistern} opened. */
  public static HBaseStorage of(Store store) {
    if (StorageStore.storageOf(store) instanceof HBaseStorage storage) {
      return storage;
    }
    throw new CisternException("Cannot reach HBase through this store: it is not on HBase");
  }

  /** Returns the shared connection. Do not close it. */
  public Connection connection() {
    return connection;
  }

  /** Returns a copy of the configuration, with which any HBase client finds this store's HBase. */
  public Configuration configuration() {
    Configuration copy = new Configuration(connection.getConfiguration());
    copy.set(Cistern.NAMESPACE, namespace());
    return copy;
  }

  /** Returns the {@code cistern.*} properties of the configuration. */
  public Settings settings() {
    return SiteFiles.settings(connection.getConfiguration());
  }

  public String namespace() {
    return names.namespace();
  }

  /** Returns the full name of one of the port's tables. */
  public TableName tableName(String table) {
    return names.resolve(table);
  }

  /** Returns the embedded store's folder, or nothing on a cluster. */
  public Optional<DataFolder> dataFolder() {
    return Optional.ofNullable(attachment).map(Attachment::folder);
  }

  @Override
  public void createTable(TableSpec table) {
    TableName name = tableName(table.name());
    // The clock's table comes with the first one, so that telling the time needs no right to
    // create.
    List<Runnable> steps = List.of(() -> tables.create(name, table), clock::prepare);
    lanes.forEach(steps, steps.size(), Runnable::run);
  }

  @Override
  public void checkRoom() {
    dataFolder().ifPresent(DataFolder::requireRoom);
  }

  @Override
  public Optional<TableSpec> describeTable(String table) {
    return tables.families(tableName(table)).map(families -> new TableSpec(table, families));
  }

  @Override
  public void alterTable(TableSpec table) {
    tables.alter(tableName(table.name()), table);
  }

  @Override
  public void dropTable(String table) {
    tables.drop(tableName(table));
  }

  @Override
  public List<StoredRow> get(String table, List<byte[]> keys, CellQuery cells) {
    return reads.get(tableName(table), keys, cells);
  }

  @Override
  public Cursor<StoredRow> scan(String table, RowScan scan) {
    return reads.scan(tableName(table), scan);
  }

  @Override
  public void write(String table, List<RowChange> changes) {
    requireRoom(table, () -> changes.stream().allMatch(change -> change.puts().isEmpty()));
    writes.write(tableName(table), changes);
  }

  @Override
  public boolean[] writeIf(String table, List<ConditionalChange> changes) {
    requireRoom(table, () -> false);
    return writes.writeIf(tableName(table), changes);
  }

  /** Dropping a container changes the catalog and deletes cells, which a full disk still allows. */
  private void requireRoom(String table, BooleanSupplier onlyDeletes) {
    if (attachment != null && attachment.folder().isFull()) {
      if (table.equals(Catalog.TABLE.name()) || onlyDeletes.getAsBoolean()) {
        attachment.folder().requireRoomToRemove();
      } else {
        attachment.folder().requireRoom();
      }
    }
  }

  @Override
  public long now() {
    return clock.now();
  }

  @Override
  public void close() {
    try (attachment) {
      lanes.close();
      connection.close();
    } catch (IOException e) {
      // Nothing is buffered: every write was acknowledged before it returned.
      LoggerFactory.getLogger(HBaseStorage.class).warn("Cannot close the HBase connection", e);
    }
  }
}
