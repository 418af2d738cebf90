package io.cistern.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.glaforge.i18n.io.CharsetToolkit;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** What an {@link Input} holds: its bytes once unpacked, and those as text in UTF-8. */
public final class FileContent {
  private static final int HEAD_BYTES = 1 << 18;
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private final Input input;
  private final boolean packed;
  private final byte[] start;
  private final Charset encoding;
  private final boolean assumed;

  public FileContent(Input file, Optional<Charset> encoding) throws IOException {
    List<Input> members = ZipMembers.of(file);
    if (members.size() > 1) {
      throw new FileFault(
          "it is a zip of " + members.size() + " files where one is expected: unpack it");
    }
    this.input = members.isEmpty() ? file : members.get(0);
    try (InputStream in = input.open()) {
      packed = in.read() == 0x1f && in.read() == 0x8b;
    }
    try (InputStream in = bytes()) {
      start = in.readNBytes(HEAD_BYTES);
    }
    this.encoding = encoding.orElseGet(() -> detect(start));
    assumed = encoding.isEmpty() && this.encoding.equals(WINDOWS);
  }

  /**
   * Statistical detectors take many short windows-1252 files for Cyrillic or Greek, which would
   * give wrong ids; this one does not. It skips the end of its buffer, hence the padding.
   */
  private static Charset detect(byte[] start) {
    Charset found = new CharsetToolkit(Arrays.copyOf(start, HEAD_BYTES), WINDOWS).guessEncoding();
    return found.equals(US_ASCII) ? UTF_8 : found;
  }

  /** Returns a sentence for the user if the encoding was assumed. */
  public List<String> notes() {
    return assumed
        ? List.of(
            "It is not UTF-8, and was read as windows-1252. To name another encoding, pass [option encoding].")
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
    return new String(start, 0, Math.min(start.length, magic.length()), ISO_8859_1).equals(magic);
  }

  /** Returns the number of unpacked bytes. */
  long size() throws IOException {
    if (!packed) {
      return input.size();
    }
    try (InputStream in = bytes()) {
      return ByteStreams.exhaust(in);
    }
  }

  /** Opens the unpacked bytes. */
  public InputStream bytes() throws IOException {
    if (!packed) {
      return input.open();
    }
    long limit = FileLimits.unpackedBytes(input.size());
    InputStream stored = input.open();
    try {
      return FileLimits.capped(new GZIPInputStream(stored, 1 << 16), limit);
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  /** Opens the text as UTF-8. Reading fails at a byte that the file's encoding does not have. */
  public InputStream text() throws IOException {
    InputStream utf8 =
        encoding.equals(UTF_8)
            ? new CheckedUtf8Stream(bytes())
            : ReaderInputStream.builder().setReader(reader()).setCharset(UTF_8).get();

    return new ProxyInputStream(BOMInputStream.builder().setInputStream(utf8).get()) {
      @Override
      protected void handleIOException(IOException failure) throws IOException {
        throw failure instanceof CharacterCodingException ? undecodable(failure) : failure;
      }
    };
  }

  private Reader reader() throws IOException {
    return new InputStreamReader(bytes(), encoding.newDecoder());
  }

  /**
   * A decoder does not say where it failed, so this reads up to the place again, counting lines.
   */
  private FileFault undecodable(IOException failure) throws IOException {
    long line = 1;
    try (Reader text = reader()) {
      for (int next = text.read(); next >= 0; next = text.read()) {
        line += next == '\n' ? 1 : 0;
      }
      throw failure;
    } catch (CharacterCodingException e) {
      return new FileFault(
          "near line %d it is not %s text: name its encoding, such as [option encoding] %s"
              .formatted(line, encoding, encoding.equals(WINDOWS) ? "ISO-8859-2" : WINDOWS),
          e);
    }
  }

  /** Returns the first lines, enough to tell the format. It takes a binary file without failing. */
  public String head() throws IOException {
    byte[] utf8 = new String(start, encoding).getBytes(UTF_8);
    String text =
        new String(BOMInputStream.builder().setByteArray(utf8).get().readAllBytes(), UTF_8);
    int lastBreak = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'));
    return start.length < HEAD_BYTES || lastBreak < 0 ? text : text.substring(0, lastBreak + 1);
  }
}
