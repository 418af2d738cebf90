package io.cistern.hbase.folder;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * The local file system with the guarantees that HBase expects of HDFS: a closed file, a new name
 * and a rename are on disk. HBase deletes its log on the strength of them. A file that does not
 * match its {@link Seal} cannot be opened.
 */
public class DurableFileSystem extends PosixFileSystem {
  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    Seal.check(local(path));
    return super.open(path, bufferSize);
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, @Nullable FsPermission permission) throws IOException {
    OutputStream file = new DurableStream(local(path), append);
    syncParent(path);
    return file;
  }

  @Override
  protected boolean mkOneDirWithMode(Path path, File folder, @Nullable FsPermission mode)
      throws IOException {
    boolean created = folder.mkdir();
    if (created) {
      syncParent(path);
    }
    return created;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    boolean renamed = super.rename(from, to);
    if (renamed) {
      syncParent(to);
    }
    return renamed;
  }

  private void syncParent(Path path) throws IOException {
    // A channel refuses an interrupted thread, which a stream does not, and HBase interrupts often.
    boolean interrupted = Thread.interrupted();
    try (FileChannel folder = FileChannel.open(local(path).getParent())) {
      folder.force(true);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
