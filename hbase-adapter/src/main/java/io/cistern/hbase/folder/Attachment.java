package io.cistern.hbase.folder;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A claim on a folder's HBase, which keeps running at least until the claim is closed. */
public final class Attachment implements AutoCloseable {
  private final Share share;
  private final Endpoint endpoint;
  private final Path keyFile;
  private final Consumer<String> notices;
  private final AtomicBoolean closed = new AtomicBoolean();

  Attachment(Share share, Endpoint endpoint, Path keyFile, Consumer<String> notices) {
    this.share = share;
    this.endpoint = endpoint;
    this.keyFile = keyFile;
    this.notices = notices;
  }

  public DataFolder folder() {
    return share.folder();
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  /** Returns the file with the secret that a client needs. */
  public Path keyFile() {
    return keyFile;
  }

  /** Returns whether this process hosts HBase, and it has not stopped. */
  public boolean isHosting() {
    return share.isHosting();
  }

  /** Gives the claim up. The last one in a host waits for other processes, then stops HBase. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      share.release(notices);
    }
  }
}
