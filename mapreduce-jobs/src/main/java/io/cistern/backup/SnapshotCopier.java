package io.cistern.backup;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.io.HFileLink;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotDescription;
import org.apache.hadoop.hbase.snapshot.SnapshotDescriptionUtils;

/**
 * Copies snapshots into the layout that HBase's {@code ExportSnapshot} gives them. That tool runs a
 * job that cannot be stopped, which would go on writing while a backup cleans up.
 */
final class SnapshotCopier {
  private final HBaseRoot from;
  private final HBaseRoot to;
  private final Termination termination;

  SnapshotCopier(HBaseRoot from, HBaseRoot to, Termination termination) {
    this.from = from;
    this.to = to;
    this.termination = termination;
  }

  /**
   * Copies a snapshot under a new name, and returns the copies of its data files. The description
   * goes first, because HBase deletes archived files that no snapshot names.
   */
  List<Path> copy(String snapshot, String newName) throws IOException {
    copyDescription(snapshot, newName);
    List<Path> copies = new ArrayList<>();
    for (Path link : from.links(snapshot)) {
      HFileLink source = from.resolve(link);
      Path target = to.resolve(link).getArchivePath();
      // A table that was restored earlier may be reading the very same file.
      if (!to.files().exists(target) || needsReplacing(source, target)) {
        copy(source.open(from.files()), target);
      }
      copies.add(target);
    }
    to.checkComplete(newName);
    return copies;
  }

  private void copyDescription(String snapshot, String newName) throws IOException {
    Path draft =
        new Path(to.snapshotFolder(SnapshotDescriptionUtils.SNAPSHOT_TMP_DIR_NAME), newName);
    SnapshotDescription description =
        from.describe(snapshot).toBuilder()
            .setName(newName)
            .setCreationTime(System.currentTimeMillis())
            .clearTtl()
            .build();
    try {
      for (Path file : from.filesBelow(from.snapshotFolder(snapshot))) {
        copy(from.files().open(file), new Path(draft, file.getName()));
      }
      SnapshotDescriptionUtils.writeSnapshotInfo(description, draft, to.files());
      if (!to.files().rename(draft, to.snapshotFolder(newName))) {
        throw new IOException("cannot rename " + draft);
      }
    } finally {
      to.files().delete(draft, true);
    }
  }

  /** A data file never changes, so two of one name differ only if one is damaged or cut short. */
  private boolean needsReplacing(HFileLink source, Path target) throws IOException {
    if (isSame(source, target)) {
      return false;
    }
    if (DataFileCheck.passes(to, target, termination)) {
      throw new IOException(
          "its data file "
              + target.getName()
              + " differs from the store's sound one of that name, which other tables may use. The backup is probably damaged");
    }
    return true;
  }

  private boolean isSame(HFileLink source, Path target) throws IOException {
    return Checksums.sha256(source.open(from.files()), termination)
        .equals(Checksums.sha256(to.files().open(target), termination));
  }

  private void copy(InputStream source, Path target) throws IOException {
    try (source;
        OutputStream out = to.files().create(target)) {
      termination.transfer(source, out);
    }
  }
}
