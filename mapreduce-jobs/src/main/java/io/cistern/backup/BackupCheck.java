package io.cistern.backup;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.snapshot.SnapshotManifest;

/** Reads a whole backup, and fails if it is damaged. */
final class BackupCheck {
  private BackupCheck() {}

  static Manifest run(HBaseRoot backup, Termination termination) throws IOException {
    Manifest manifest = Manifest.read(backup.files(), backup.path());
    if (manifest.version() > 1 || Checksums.existIn(backup)) {
      Checksums.check(backup, termination);
      return manifest;
    }
    try {
      checkVersion1(backup, manifest, termination);
      return manifest;
    } catch (RuntimeException e) {
      throw new IOException("its description of the tables is damaged", e);
    }
  }

  /** Version 1 has no checksums of its own, but HBase's blocks have, and the parts must agree. */
  private static void checkVersion1(HBaseRoot backup, Manifest manifest, Termination termination)
      throws IOException {
    Set<Path> named = new HashSet<>();
    for (Manifest.Entry entry : manifest.tables()) {
      TableName table = TableName.valueOf(backup.describe(entry.snapshot()).getTable());
      Path regions =
          new Path(backup.snapshotFolder(entry.snapshot()), SnapshotManifest.DATA_MANIFEST_NAME);
      if (!TableName.valueOf(entry.table())
              .getQualifierAsString()
              .equals(table.getQualifierAsString())
          || !backup.files().exists(regions)) {
        throw new IOException("its description of the table " + table + " is damaged");
      }
      backup.checkComplete(entry.snapshot());
      backup.links(entry.snapshot()).forEach(l -> named.add(backup.resolve(l).getArchivePath()));
    }
    for (Path file : backup.filesBelow(backup.archive())) {
      if (named.contains(file)) {
        DataFileCheck.run(backup, file, termination);
      } else if (StoreFileInfo.isHFile(file)) {
        throw new IOException("it is damaged: no table names the data file " + file.getName());
      }
    }
  }
}
