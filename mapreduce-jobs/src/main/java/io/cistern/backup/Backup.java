package io.cistern.backup;

import com.google.common.base.Strings;
import io.cistern.CisternException;
import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.hbase.StoreTables;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.client.Admin;

/** Copies a store, with all its history, to a folder. The store may be in use meanwhile. */
public final class Backup {
  private Backup() {}

  /**
   * Takes a backup.
   *
   * @param folder a local path or a Hadoop URI, absent or empty
   */
  public static Manifest take(Store store, String folder) {
    HBaseStorage storage = HBaseStorage.of(store);
    String id = "cistern-" + UUID.randomUUID();
    try (SnapshotCopier copier = new SnapshotCopier(store, folder);
        Admin admin = storage.connection().getAdmin()) {
      FileSystem files = copier.files();
      if (!files.exists(copier.folder())) {
        FileSystem.mkdirs(files, copier.folder(), new FsPermission("700"));
      } else if (files.listStatus(copier.folder()).length > 0) {
        throw new IOException("it is not an empty folder");
      }
      Instant taken = store.now();
      List<Manifest.Entry> entries = new ArrayList<>();
      try {
        for (String table : StoreTables.of(store)) {
          String snapshot = id + "-" + entries.size();
          admin.snapshot(snapshot, storage.tableName(table));
          entries.add(new Manifest.Entry(table, snapshot));
        }
        for (Manifest.Entry entry : entries) {
          copier.copyOut(entry.snapshot());
        }
      } finally {
        for (Manifest.Entry entry : entries) {
          admin.deleteSnapshot(entry.snapshot());
        }
      }
      Manifest manifest = new Manifest(Manifest.VERSION, taken, entries);
      manifest.write(files, copier.folder());
      return manifest;
    } catch (IOException e) {
      throw failure("Cannot back up to " + folder, e);
    }
  }

  static CisternException failure(String cannot, IOException e) {
    String cause = Strings.nullToEmpty(e.getMessage()).lines().findFirst().orElse(e.toString());
    return new CisternException(cannot + ": " + cause, e);
  }
}
