package io.cistern.ingest;

import com.google.common.io.ByteStreams;
import io.cistern.table.Input;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.DoubleConsumer;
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
    com.google.common.hash.Hasher hasher = com.google.common.hash.Hashing.sha256().newHasher();
    return new FilterInputStream(input.open()) {
      private long count;
      private boolean hashed;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int read = in.read(into, offset, length);
        if (read > 0 && !hashed) {
          hasher.putBytes(into, offset, read);
          count += read;
          progress.accept(Math.min(1, (double) count / (double) size));
        }
        return read < 0 ? finish() : read;
      }

      @Override
      public void close() throws IOException {
        // An unpacker stops at the last byte, without asking for another.
        if (count == size) {
          finish();
        }
        in.close();
      }

      private int finish() {
        if (!hashed) {
          hashed = true;
          sha256 = hasher.hash().toString();
        }
        return -1;
      }
    };
  }
}
