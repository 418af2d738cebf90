package io.cistern.table;

import static io.cistern.OptionName.option;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.io.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** What an {@link Input} holds: its bytes once unpacked, and those as text in UTF-8. */
public final class FileContent {
  private static final int HEAD_BYTES = 1 << 18;
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private final Input input;
  private final boolean packed;
  private final byte[] start;
  private final Charset encoding;
  private final boolean assumed;

  public FileContent(Input input, Optional<Charset> encoding) throws IOException {
    this.input = input;
    try (InputStream in = input.open()) {
      packed = in.read() == 0x1f && in.read() == 0x8b;
    }
    try (InputStream in = bytes()) {
      start = in.readNBytes(HEAD_BYTES);
    }
    this.encoding = encoding.isPresent() ? encoding.get() : encodingOf(start);
    assumed = encoding.isEmpty() && this.encoding.equals(WINDOWS);
  }

  /**
   * Takes the encoding from a byte order mark, or else UTF-8 unless the bytes rule it out. What
   * remains is taken for the code page of Windows in the West: no short text tells code pages
   * apart.
   */
  private static Charset encodingOf(byte[] start) throws IOException {
    try (BOMInputStream in = withoutMark(new ByteArrayInputStream(start))) {
      if (in.hasBOM()) {
        return Charset.forName(in.getBOMCharsetName());
      }
    }
    return Utf8.isWellFormed(start, 0, wholeLines(start, start.length)) ? UTF_8 : WINDOWS;
  }

  private static BOMInputStream withoutMark(InputStream in) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(in)
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
        .get();
  }

  /** Returns how much of some text is whole lines, given how many bytes it was read from. */
  private static int wholeLines(byte[] text, int read) {
    int whole = read < HEAD_BYTES ? 0 : LineSyntax.afterLastLine(text, text.length);
    return whole == 0 ? text.length : whole;
  }

  /** Returns a sentence for the user if the encoding was assumed. */
  public List<String> notes() {
    return assumed
        ? List.of(
            "It is not UTF-8, and was read as windows-1252. To name another encoding, pass "
                + option("encoding")
                + ".")
        : List.of();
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
    long limit = FileLimits.unpackedBytes(input.size());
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
      return Arrays.copyOf(text, wholeLines(text, start.length));
    }
  }

  private InputStream asUtf8(ByteSource source) throws IOException {
    ByteSource utf8 =
        encoding.equals(UTF_8) ? source : source.asCharSource(encoding).asByteSource(UTF_8);
    return withoutMark(utf8.openStream());
  }
}
