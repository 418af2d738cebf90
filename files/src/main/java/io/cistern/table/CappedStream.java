package io.cistern.table;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Unpacked bytes, which fail once there are more than a limit. */
final class CappedStream extends FilterInputStream {
  private final long limit;
  private long count;

  CappedStream(InputStream in, long limit) {
    super(in);
    this.limit = limit;
  }

  @Override
  public int read() throws IOException {
    int next = in.read();
    count(next < 0 ? 0 : 1);
    return next;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int read = in.read(into, offset, length);
    count(Math.max(read, 0));
    return read;
  }

  private void count(int read) throws FileFault {
    count += read;
    if (count > limit) {
      throw new FileFault("it unpacks to more than the limit of " + (limit >> 20) + " MB");
    }
  }
}
