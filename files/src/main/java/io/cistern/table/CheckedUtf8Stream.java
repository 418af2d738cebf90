package io.cistern.table;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/**
 * Passes on bytes that the JDK's decoder accepts as UTF-8. The parsers work on UTF-8, and encoding
 * the decoder's output again would add a fifth to their time.
 */
final class CheckedUtf8Stream extends InputStream {
  private static final int CHUNK = 1 << 16;

  private final InputStream in;
  private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
  private final ByteBuffer unchecked = ByteBuffer.allocate(CHUNK);
  private final CharBuffer discarded = CharBuffer.allocate(CHUNK);

  CheckedUtf8Stream(InputStream in) {
    this.in = in;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int read = in.read(into, offset, Math.min(length, unchecked.remaining()));
    if (unchecked.position() == 0 && ByteSearch.isAscii(into, offset, offset + read)) {
      return read;
    }
    unchecked.put(into, offset, Math.max(read, 0));
    CoderResult result = decoder.decode(unchecked.flip(), discarded.clear(), read < 0);
    if (result.isError()) {
      result.throwException();
    }
    // What remains is the start of a character that the next read completes.
    unchecked.compact();
    return read;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
