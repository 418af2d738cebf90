package io.cistern.benchmark.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Rows of text in a new table, through nothing but HBase's client. */
public final class BareClient implements Closeable {
  private static final TableName NAME = TableName.valueOf("bare");
  private static final byte[] FAMILY = {'d'};

  private final Tables tables = new Tables();
  private final Table table;

  public BareClient() throws IOException {
    tables.drop(NAME);
    tables
        .admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(NAME)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
                .build());
    table = tables.connection().getTable(NAME);
  }

  /** Puts a cell for each value. */
  public void put(String key, String... values) throws IOException {
    Put put = new Put(key.getBytes(UTF_8));
    for (int i = 0; i < values.length; i++) {
      put.addColumn(FAMILY, new byte[] {(byte) i}, values[i].getBytes(UTF_8));
    }
    table.put(put);
  }

  /** Gets a row, and returns its first value. */
  public String get(String key) throws IOException {
    return new String(table.get(new Get(key.getBytes(UTF_8))).value(), UTF_8);
  }

  @Override
  public void close() throws IOException {
    table.close();
    tables.close();
  }
}
