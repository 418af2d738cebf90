package io.cistern.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.internal.series.SeriesTable;
import io.cistern.internal.storage.TableSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.MemoryCompactionPolicy;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;

/** Creates, describes, alters and drops tables. */
final class Tables {
  private static final Duration CREATION_TIMEOUT = Duration.ofMinutes(3);
  private static final int POLL_MILLIS = 20;

  /** A meter's month is about 4 KB, and a bill run reads a whole block to get at it. */
  private static final int READINGS_BLOCK_BYTES = 16 * 1024;

  private interface Change {
    void apply(Admin admin) throws IOException, InterruptedException;
  }

  private final Connection connection;

  Tables(Connection connection) {
    this.connection = connection;
  }

  void create(TableName name, TableSpec spec) {
    change(
        name,
        admin -> {
          TableDescriptorBuilder table =
              TableDescriptorBuilder.newBuilder(name).setDurability(Durability.FSYNC_WAL);
          spec.families().forEach(family -> table.setColumnFamily(descriptor(spec, family)));
          ensureNamespace(admin, name.getNamespaceAsString());
          try {
            admin.createTable(table.build());
          } catch (TableExistsException e) {
            awaitAvailable(admin, name);
          }
        });
  }

  Optional<List<TableSpec.Family>> families(TableName name) {
    return HBaseErrors.reading(
        name,
        () -> {
          try (Admin admin = connection.getAdmin()) {
            ColumnFamilyDescriptor[] families = admin.getDescriptor(name).getColumnFamilies();
            return Optional.of(Arrays.stream(families).map(Tables::family).toList());
          } catch (TableNotFoundException e) {
            return Optional.empty();
          }
        });
  }

  /** Changes one family at a time, so that two clients do not undo each other's additions. */
  void alter(TableName name, TableSpec spec) {
    change(
        name,
        admin -> {
          TableDescriptor table = admin.getDescriptor(name);
          for (TableSpec.Family family : spec.families()) {
            ColumnFamilyDescriptor present = table.getColumnFamily(family.name().getBytes(UTF_8));
            if (present == null) {
              addFamily(admin, name, descriptor(spec, family));
            } else if (present.getMaxVersions() != family.versions()) {
              admin.modifyColumnFamily(
                  name,
                  ColumnFamilyDescriptorBuilder.newBuilder(present)
                      .setMaxVersions(family.versions())
                      .build());
            }
          }
        });
  }

  void drop(TableName name) {
    change(
        name,
        admin -> {
          try {
            disable(admin, name);
            admin.deleteTable(name);
          } catch (TableNotFoundException gone) {
            // That is the state that was asked for.
          }
        });
  }

  private static void disable(Admin admin, TableName name) throws IOException {
    try {
      admin.disableTable(name);
    } catch (TableNotEnabledException disabled) {
      // An earlier drop got this far.
    }
  }

  private static void addFamily(Admin admin, TableName name, ColumnFamilyDescriptor family)
      throws IOException {
    try {
      admin.addColumnFamily(name, family);
    } catch (IOException e) {
      if (!admin.getDescriptor(name).hasColumnFamily(family.getName())) {
        throw e;
      }
    }
  }

  private void change(TableName name, Change change) {
    HBaseErrors.writing(
        name,
        () -> {
          try (Admin admin = connection.getAdmin()) {
            change.apply(admin);
            return name;
          }
        });
  }

  /** Listing namespaces needs no right, so a user without the right to create one gets by. */
  private synchronized void ensureNamespace(Admin admin, String namespace) throws IOException {
    if (!Arrays.asList(admin.listNamespaces()).contains(namespace)) {
      try {
        admin.createNamespace(NamespaceDescriptor.create(namespace).build());
      } catch (NamespaceExistException raced) {
        // Another client was quicker.
      }
    }
  }

  /** Another client may be creating the table still. */
  private static void awaitAvailable(Admin admin, TableName name)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + CREATION_TIMEOUT.toNanos();
    while (!admin.isTableAvailable(name)) {
      if (admin.isTableDisabled(name)) {
        throw new TableNotEnabledException(name);
      } else if (System.nanoTime() - deadline > 0) {
        throw new IOException("its regions are not online");
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /**
   * GZ is the one codec that needs no native library. Packed values are not compressed, so their
   * keys, which repeat the row, are shortened by the block encoding instead.
   */
  private static ColumnFamilyDescriptor descriptor(TableSpec table, TableSpec.Family family) {
    boolean compressed = family.compressed();
    ColumnFamilyDescriptorBuilder builder =
        ColumnFamilyDescriptorBuilder.newBuilder(family.name().getBytes(UTF_8));
    if (table.equals(SeriesTable.SPEC) && family.name().equals(SeriesTable.READINGS)) {
      // A live feed inserts all over the memstore. This keeps its skip list within the CPU's cache.
      builder
          .setInMemoryCompaction(MemoryCompactionPolicy.BASIC)
          .setConfiguration("hbase.hregion.compacting.pipeline.segments.limit", "10")
          .setBlocksize(READINGS_BLOCK_BYTES);
    }
    return builder
        .setMaxVersions(family.versions())
        .setCompressionType(compressed ? Compression.Algorithm.GZ : Compression.Algorithm.NONE)
        .setDataBlockEncoding(
            compressed ? DataBlockEncoding.ROW_INDEX_V1 : DataBlockEncoding.FAST_DIFF)
        .build();
  }

  private static TableSpec.Family family(ColumnFamilyDescriptor family) {
    return new TableSpec.Family(
        family.getNameAsString(),
        family.getMaxVersions(),
        family.getCompressionType() != Compression.Algorithm.NONE);
  }
}
