package io.cistern.backup;

import io.cistern.CisternException;
import io.cistern.hbase.HBaseStorage;
import io.cistern.hbase.folder.DurableFileSystem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.io.HFileLink;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotDescription;
import org.apache.hadoop.hbase.snapshot.SnapshotDescriptionUtils;
import org.apache.hadoop.hbase.snapshot.SnapshotReferenceUtil;
import org.apache.hadoop.hbase.util.Pair;

/** A folder that is laid out as HBase's root: a store's own, or a backup. */
record HBaseRoot(Configuration configuration, FileSystem files, Path path) {
  static HBaseRoot ofStore(HBaseStorage storage) throws IOException {
    if (storage.dataFolder().isPresent()) {
      return ofBackup(storage, storage.dataFolder().get().hbase().toString());
    }
    String root = storage.configuration().getRaw(HConstants.HBASE_DIR);
    if (root == null || root.startsWith("${hbase.tmp.dir}")) {
      throw new CisternException(
          "Cannot find HBase's files: set " + HConstants.HBASE_DIR + " in hbase-site.xml");
    }
    return at(storage, new Path(storage.configuration().get(HConstants.HBASE_DIR)));
  }

  /** Text without a scheme is a local folder, whatever Hadoop's default file system is. */
  static HBaseRoot ofBackup(HBaseStorage storage, String folder) throws IOException {
    return at(
        storage,
        folder.matches("[a-z][a-z0-9+]*:/.*")
            ? new Path(folder)
            : new Path("file", null, java.nio.file.Path.of(folder).toAbsolutePath().toString()));
  }

  private static HBaseRoot at(HBaseStorage storage, Path path) throws IOException {
    Configuration configuration = storage.configuration();
    configuration.set("fs.file.impl", DurableFileSystem.class.getName());
    configuration.setBoolean("fs.file.impl.disable.cache", true);
    configuration.set(HConstants.HBASE_DIR, path.toString());
    FileSystem files = path.getFileSystem(configuration);
    return new HBaseRoot(configuration, files, files.makeQualified(path));
  }

  Path snapshotFolder(String snapshot) {
    return SnapshotDescriptionUtils.getCompletedSnapshotDir(snapshot, path);
  }

  SnapshotDescription describe(String snapshot) throws IOException {
    return SnapshotDescriptionUtils.readSnapshotInfo(files, snapshotFolder(snapshot));
  }

  /**
   * Names a snapshot's data files, as HBase's links do. After a split, that is the parent's file.
   */
  List<Path> links(String snapshot) throws IOException {
    SnapshotDescription description = describe(snapshot);
    TableName table = TableName.valueOf(description.getTable());
    List<Path> links = new ArrayList<>();
    SnapshotReferenceUtil.visitReferencedFiles(
        configuration,
        files,
        snapshotFolder(snapshot),
        description,
        (region, family, file) -> {
          Pair<String, String> place =
              file.hasReference()
                  ? StoreFileInfo.getReferredToRegionAndFile(file.getName())
                  : Pair.newPair(region.getEncodedName(), file.getName());
          links.add(HFileLink.createPath(table, place.getFirst(), family, place.getSecond()));
        });
    return links.stream().distinct().toList();
  }

  /** Returns the places in this folder where a data file may be. */
  HFileLink resolve(Path link) {
    return HFileLink.buildFromHFileLinkPattern(path, archive(), link);
  }

  Path archive() {
    return new Path(path, HConstants.HFILE_ARCHIVE_DIRECTORY);
  }

  /** Lists the files below a folder, which may be absent. */
  List<Path> filesBelow(Path folder) throws IOException {
    List<Path> found = new ArrayList<>();
    for (FileStatus entry : files.exists(folder) ? files.listStatus(folder) : new FileStatus[0]) {
      Path child = new Path(folder, entry.getPath().getName());
      found.addAll(entry.isDirectory() ? filesBelow(child) : List.of(child));
    }
    return found;
  }

  /** Checks that each of a snapshot's data files is there, at its length. */
  void checkComplete(String snapshot) throws IOException {
    SnapshotReferenceUtil.verifySnapshot(
        configuration, files, snapshotFolder(snapshot), describe(snapshot));
  }
}
