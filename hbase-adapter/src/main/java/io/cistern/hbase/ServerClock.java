package io.cistern.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.NotFoundException;
import io.cistern.storage.TableSpec;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Table;

/** Reads a region server's clock, which HBase shows only in the timestamps of cells. */
final class ServerClock {
  private static final String FAMILY = "c";
  static final TableSpec TABLE =
      new TableSpec("clock", List.of(new TableSpec.Family(FAMILY, 1, false)));
  private static final byte[] CELL = FAMILY.getBytes(UTF_8);

  private final Connection connection;
  private final Tables tables;
  private final TableName name;
  private final AtomicBoolean prepared = new AtomicBoolean();

  ServerClock(Connection connection, Tables tables, TableNames names) {
    this.connection = connection;
    this.tables = tables;
    this.name = names.resolve(TABLE.name());
  }

  /** Creates the clock's table, on the first call. */
  void prepare() {
    if (!prepared.getAndSet(true) && tables.families(name).isEmpty()) {
      tables.create(name, TABLE);
    }
  }

  long now() {
    try {
      return read();
    } catch (NotFoundException e) {
      tables.create(name, TABLE);
      return read();
    }
  }

  /**
   * An increment is stamped later than the version it adds to, so many in one millisecond would run
   * ahead of the clock. With a time range that holds no version, it is stamped with the clock
   * alone.
   */
  private long read() {
    return Failures.reading(
        name,
        () -> {
          Increment tick = new Increment(CELL).addColumn(CELL, CELL, 1).setTimeRange(0, 1);
          try (Table table = connection.getTable(name)) {
            tick.setDurability(Durability.SKIP_WAL);
            return table.increment(tick).rawCells()[0].getTimestamp();
          }
        });
  }
}
