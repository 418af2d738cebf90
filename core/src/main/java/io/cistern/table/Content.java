package io.cistern.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.mozilla.universalchardet.UnicodeBOMInputStream;
import org.mozilla.universalchardet.UniversalDetector;

/** What an {@link Input} holds: its bytes once unpacked, and those as text in UTF-8. */
public final class Content {
  private static final int HEAD_BYTES = 1 << 18;

  private final Input input;
  private final boolean packed;
  private final byte[] start;
  private final Charset encoding;

  public Content(Input input, Optional<Charset> encoding) throws IOException {
    this.input = input;
    try (InputStream in = input.open()) {
      packed = in.read() == 0x1f && in.read() == 0x8b;
    }
    try (InputStream in = bytes()) {
      start = in.readNBytes(HEAD_BYTES);
    }
    this.encoding = encoding.isPresent() ? encoding.get() : detect(start);
  }

  private static Charset detect(byte[] start) throws IOException {
    String name = UniversalDetector.detectCharset(new ByteArrayInputStream(start));
    return name == null || name.equals(US_ASCII.name()) || !Charset.isSupported(name)
        ? UTF_8
        : Charset.forName(name);
  }

  public Input input() {
    return input;
  }

  public Charset encoding() {
    return encoding;
  }

  /** Returns whether the unpacked bytes begin with these, given as Latin-1 text. */
  public boolean startsWith(String magic) {
    return new String(start, 0, Math.min(start.length, magic.length()), StandardCharsets.ISO_8859_1)
        .equals(magic);
  }

  /** Opens the unpacked bytes. */
  public InputStream bytes() throws IOException {
    if (!packed) {
      return input.open();
    }
    long limit = Limits.unpackedBytes(input.size());
    InputStream stored = input.open();
    try {
      return new CappedStream(new GZIPInputStream(stored, 1 << 16), limit);
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  /** Opens the text as UTF-8, without a byte order mark. */
  public InputStream text() throws IOException {
    return asUtf8(
        new ByteSource() {
          @Override
          public InputStream openStream() throws IOException {
            return bytes();
          }
        });
  }

  /** Returns the first lines of {@link #text}, enough to tell how it is written. */
  public byte[] head() throws IOException {
    try (InputStream in = asUtf8(ByteSource.wrap(start))) {
      byte[] text = in.readAllBytes();
      int whole = start.length < HEAD_BYTES ? 0 : LineSyntax.afterLastLine(text, text.length);
      return whole == 0 ? text : Arrays.copyOf(text, whole);
    }
  }

  private InputStream asUtf8(ByteSource source) throws IOException {
    ByteSource utf8 =
        encoding.equals(UTF_8) ? source : source.asCharSource(encoding).asByteSource(UTF_8);
    return new UnicodeBOMInputStream(utf8.openStream(), true);
  }
}
