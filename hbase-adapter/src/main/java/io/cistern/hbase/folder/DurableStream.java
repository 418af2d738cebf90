package io.cistern.hbase.folder;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.Syncable;

/**
 * Writes a file that is on disk once it is synced or closed. A log, which is synced as it grows,
 * gets a {@link Seal} over all that was synced; any other file gets one over its end. The seal is
 * written after the data is on disk, so a power cut cannot make a sound file look damaged.
 */
final class DurableStream extends OutputStream implements Syncable, StreamCapabilities {
  private final Path path;
  private final FileOutputStream file;
  private final CRC32C crc = new CRC32C();
  private final Object sealing = new Object();
  private long written;
  private long sealed;
  private boolean sealable;

  DurableStream(Path path, boolean append) throws IOException {
    this.path = path;
    Seal.removeFrom(path);
    file = new FileOutputStream(path.toFile(), append);
    sealable = !append;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    file.write(bytes, offset, length);
    crc.update(bytes, offset, length);
    written += length;
  }

  /** Nothing is buffered here: what was written outlives the process. */
  @Override
  public void hflush() {}

  /** HBase syncs its log from several threads, while another one writes on. */
  @Override
  public void hsync() throws IOException {
    Seal seal = sealSoFar();
    file.getFD().sync();
    synchronized (sealing) {
      if (sealable && seal.to() > sealed) {
        sealable = seal.putOn(path);
        sealed = seal.to();
      }
    }
  }

  private synchronized Seal sealSoFar() {
    return new Seal(0, written, crc.getValue());
  }

  @Override
  public boolean hasCapability(String capability) {
    return HSYNC.equalsIgnoreCase(capability) || "hflush".equalsIgnoreCase(capability);
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (file.getFD().valid()) {
        file.getFD().sync();
        synchronized (sealing) {
          if (sealable && sealed == 0 && path.toFile().exists()) {
            Seal.ofTail(path).putOn(path);
          }
        }
      }
    }
  }
}
