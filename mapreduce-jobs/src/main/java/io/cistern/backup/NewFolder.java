package io.cistern.backup;

import io.cistern.hbase.folder.PrivateFolder;
import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** The folder that a backup is written to. Closing it unfinished deletes all that was written. */
final class NewFolder implements AutoCloseable {
  private final HBaseRoot root;
  private final FileSystem files;
  private final Path draft;
  private final boolean existed;
  private boolean finished;

  NewFolder(HBaseRoot root) throws IOException {
    this.root = root;
    files = root.files();
    draft = new Path(root.path(), Manifest.FILE + ".new");
    existed = files.exists(root.path());
    if (existed && files.listStatus(root.path()).length > 0) {
      throw new IOException("it is not an empty folder");
    }
    if ("file".equals(files.getUri().getScheme())) {
      PrivateFolder.ensure(java.nio.file.Path.of(root.path().toUri().getPath()));
    } else {
      FileSystem.mkdirs(files, root.path(), new FsPermission("700"));
    }
    // From here on, a second backup to the same folder is refused.
    files.create(draft, false).close();
  }

  HBaseRoot root() {
    return root;
  }

  void finish(Manifest manifest, Termination termination) throws IOException {
    manifest.write(files, draft);
    Checksums.write(root, draft, termination);
    if (!files.rename(draft, new Path(root.path(), Manifest.FILE))) {
      throw new IOException("cannot rename " + draft);
    }
    finished = true;
  }

  @Override
  public void close() throws IOException {
    if (finished) {
      return;
    }
    for (FileStatus entry : files.listStatus(root.path())) {
      files.delete(entry.getPath(), true);
    }
    if (!existed) {
      files.delete(root.path(), false);
    }
  }
}
