package io.cistern.backup;

import io.cistern.CisternException;
import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.job.StoreJob;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.snapshot.ExportSnapshot;
import org.apache.hadoop.hbase.snapshot.SnapshotDescriptionUtils;
import org.apache.hadoop.hbase.snapshot.SnapshotReferenceUtil;

/** Copies snapshots between a store's HBase and a folder, with HBase's job, in this process. */
final class SnapshotCopier implements AutoCloseable {
  /** Never run: it gives the export a configuration and a scratch folder for the local runner. */
  private final StoreJob template;

  private final Path root;
  private final Path folder;

  SnapshotCopier(Store store, String folder) {
    this.root = root(HBaseStorage.of(store));
    this.folder = parse(folder);
    template = StoreJob.createLocal(store, "snapshot export");
    template.configuration().setInt("mapreduce.client.completion.pollinterval", 20);
    template.configuration().setInt("mapreduce.client.progressmonitor.pollinterval", 20);
  }

  /** Text without a scheme is a local folder, whatever Hadoop's default file system is. */
  private static Path parse(String folder) {
    return folder.matches("[a-z][a-z0-9+]*:/.*")
        ? new Path(folder)
        : new Path("file", null, java.nio.file.Path.of(folder).toAbsolutePath().toString());
  }

  private static Path root(HBaseStorage storage) {
    if (storage.dataFolder().isPresent()) {
      return parse(storage.dataFolder().get().hbase().toString());
    }
    String root = storage.configuration().getRaw(HConstants.HBASE_DIR);
    if (root == null || root.startsWith("${hbase.tmp.dir}")) {
      throw new CisternException(
          "Cannot find HBase's files: set " + HConstants.HBASE_DIR + " in hbase-site.xml");
    }
    return new Path(storage.configuration().get(HConstants.HBASE_DIR));
  }

  Path folder() {
    return folder;
  }

  /** Returns the file system of the folder. */
  FileSystem files() throws IOException {
    return folder.getFileSystem(template.configuration());
  }

  void copyOut(String snapshot) throws IOException {
    copy(snapshot, root, folder);
  }

  void copyIn(String snapshot) throws IOException {
    copy(snapshot, folder, root);
  }

  private void copy(String snapshot, Path from, Path to) throws IOException {
    Configuration configuration = new Configuration(template.configuration());
    // File systems of two kinds have no checksum in common. HBase checks each block as it reads it.
    String[] arguments = {
      "--snapshot",
      snapshot,
      "--copy-from",
      from.toString(),
      "--copy-to",
      to.toString(),
      "--mappers",
      Integer.toString(template.parallelism()),
      "--overwrite",
      "--no-checksum-verify",
      "--no-source-verify",
      "--no-target-verify"
    };
    int status;
    try {
      ExportSnapshot export = new ExportSnapshot();
      export.setConf(configuration);
      status = export.run(arguments);
    } catch (RuntimeException e) {
      throw new IOException(e.getMessage(), e);
    }
    if (status != 0) {
      throw new IOException(
          "copying the snapshot " + snapshot + " to " + to + " failed; the log says why");
    }
    verify(snapshot, to);
  }

  /** Checks that every file is there, at its length. The export's own check fails on a space. */
  private void verify(String snapshot, Path copy) throws IOException {
    Configuration configuration = new Configuration(template.configuration());
    configuration.set(HConstants.HBASE_DIR, copy.toString());
    FileSystem files = copy.getFileSystem(configuration);
    Path description = SnapshotDescriptionUtils.getCompletedSnapshotDir(snapshot, copy);
    SnapshotReferenceUtil.verifySnapshot(
        configuration,
        files,
        description,
        SnapshotDescriptionUtils.readSnapshotInfo(files, description));
  }

  @Override
  public void close() {
    template.close();
  }
}
