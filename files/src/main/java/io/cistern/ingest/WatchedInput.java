package io.cistern.ingest;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteStreams;
import io.cistern.table.Input;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** An input that takes its checksum and reports progress while it is read for the import itself. */
public final class WatchedInput implements Input {
  private final Input input;
  private final DoubleConsumer progress;
  private boolean watching;
  private @Nullable String sha256;

  public WatchedInput(Input input, DoubleConsumer progress) {
    this.input = input;
    this.progress = progress;
  }

  /** Sets whether streams that are opened from now on are watched. */
  public void watch(boolean on) {
    watching = on;
  }

  /** Returns the checksum. The file is read for it only if no watched stream reached its end. */
  public String sha256() throws IOException {
    if (sha256 == null) {
      watching = true;
      try (InputStream in = open()) {
        ByteStreams.exhaust(in);
      }
    }
    return Objects.requireNonNull(sha256);
  }

  @Override
  public String name() {
    return input.name();
  }

  @Override
  public long size() throws IOException {
    return input.size();
  }

  @Override
  public InputStream open() throws IOException {
    if (!watching) {
      return input.open();
    }
    long size = size();
    HashingInputStream hashing = new HashingInputStream(Hashing.sha256(), input.open());
    return new ProxyInputStream(hashing) {
      private long count;
      private boolean ended;
      private boolean skipped;

      /** A stream that has skipped bytes shows neither the checksum nor the progress. */
      @Override
      public long skip(long bytes) throws IOException {
        skipped = true;
        return super.skip(bytes);
      }

      @Override
      protected void afterRead(int read) {
        count += Math.max(read, 0);
        // An unpacker stops at the last byte, without asking for another.
        ended = read < 0 || count == size;
        if (!skipped) {
          progress.accept(Math.min(1, (double) count / (double) Math.max(size, 1)));
        }
      }

      @Override
      public void close() throws IOException {
        if (ended && !skipped && sha256 == null) {
          sha256 = hashing.hash().toString();
        }
        super.close();
      }
    };
  }
}
