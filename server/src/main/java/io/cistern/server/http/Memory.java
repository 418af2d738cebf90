package io.cistern.server.http;

import java.io.ByteArrayOutputStream;
import java.util.concurrent.Semaphore;

/**
 * One request's share of the memory that the requests of its kind may fill. Closing gives it back.
 */
final class Memory implements AutoCloseable {
  private final Semaphore freeBytes;
  private final int totalBytes;
  private int held;

  Memory(Semaphore freeBytes, int totalBytes) {
    this.freeBytes = freeBytes;
    this.totalBytes = totalBytes;
  }

  /** Returns whether requests together have left less than a quarter. */
  boolean isShort() {
    return freeBytes.availablePermits() < totalBytes / 4;
  }

  /** Bytes that count towards the share. */
  final class Buffer extends ByteArrayOutputStream {
    private final String action;
    private final int limit;

    /** Past the limit, writing fails with "Cannot" and the action. */
    Buffer(String action, int limit) {
      this.action = action;
      this.limit = limit;
    }

    @Override
    public synchronized void write(int value) {
      reserve(1);
      super.write(value);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      reserve(length);
      super.write(bytes, offset, length);
    }

    private void reserve(int length) {
      if (length > limit - count) {
        throw HttpFailure.tooLarge(action, limit, "bytes");
      }
      if (!freeBytes.tryAcquire(length)) {
        throw new HttpFailure(503, "Cannot hold more requests in memory now: try again shortly");
      }
      held += length;
    }
  }

  @Override
  public void close() {
    freeBytes.release(held);
    held = 0;
  }
}
