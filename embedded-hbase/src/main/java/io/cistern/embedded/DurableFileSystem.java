package io.cistern.embedded;

import io.cistern.hbase.folder.PosixFileSystem;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * The local file system with the guarantees that HBase expects of HDFS: a closed file, a new name
 * and a rename are on disk. HBase deletes its log on the strength of them.
 */
public final class DurableFileSystem extends PosixFileSystem {
  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, @Nullable FsPermission permission) throws IOException {
    OutputStream file = new DurableStream(new FileOutputStream(pathToFile(path), append));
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

  private static final class DurableStream extends OutputStream
      implements Syncable, StreamCapabilities {
    private final FileOutputStream file;

    DurableStream(FileOutputStream file) {
      this.file = file;
    }

    @Override
    public void write(int b) throws IOException {
      file.write(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      file.write(bytes, offset, length);
    }

    /** Nothing is buffered here: what was written outlives the process. */
    @Override
    public void hflush() {}

    @Override
    public void hsync() throws IOException {
      file.getFD().sync();
    }

    @Override
    public boolean hasCapability(String capability) {
      return HSYNC.equalsIgnoreCase(capability) || "hflush".equalsIgnoreCase(capability);
    }

    @Override
    public void close() throws IOException {
      try (file) {
        if (file.getFD().valid()) {
          hsync();
        }
      }
    }
  }
}
