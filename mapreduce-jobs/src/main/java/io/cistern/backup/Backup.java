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
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Admin;

/** Copies a store, with all its history, to a folder. The store may be in use meanwhile. */
public final class Backup {
  private Backup() {}

  /**
   * Takes a backup. If it fails, or the JVM is told to end, it leaves nothing behind.
   *
   * @param folder a local path or a Hadoop URI, absent or empty. It becomes private to its owner
   */
  public static Manifest take(Store store, String folder) {
    HBaseStorage storage = store.unwrap(HBaseStorage.class);
    try (Termination termination = new Termination();
        Admin admin = storage.connection().getAdmin();
        Snapshots snapshots = new Snapshots(admin);
        NewFolder target = new NewFolder(HBaseRoot.ofBackup(storage, folder))) {
      HBaseRoot source = HBaseRoot.ofStore(storage);
      Instant taken = store.now();
      List<Manifest.Entry> entries = new ArrayList<>();
      for (String table : StoreTables.of(store)) {
        termination.check();
        String snapshot = snapshots.newName();
        admin.snapshot(snapshot, storage.tableName(table));
        entries.add(new Manifest.Entry(table, snapshot));
      }
      SnapshotCopier copier = new SnapshotCopier(source, target.root(), termination);
      for (Manifest.Entry entry : entries) {
        // A checksum of the copy would vouch for damage that the store's file has already.
        for (Path file : copier.copy(entry.snapshot(), entry.snapshot())) {
          DataFileCheck.run(target.root(), file, termination);
        }
      }
      Manifest manifest = new Manifest(Manifest.VERSION, taken, entries);
      target.finish(manifest, termination);
      return manifest;
    } catch (IOException e) {
      throw failure("Cannot back up to " + folder, e);
    }
  }

  /** Deletes the snapshots that a killed backup or restore left. Each of those does this too. */
  public static void deleteAbandonedSnapshots(Store store) {
    try (Admin admin = store.unwrap(HBaseStorage.class).connection().getAdmin()) {
      Snapshots.deleteAbandoned(admin);
    } catch (IOException e) {
      throw failure("Cannot list the snapshots", e);
    }
  }

  static CisternException failure(String cannot, IOException e) {
    String cause = Strings.nullToEmpty(e.getMessage()).lines().findFirst().orElse(e.toString());
    return new CisternException(cannot + ": " + cause, e);
  }
}
