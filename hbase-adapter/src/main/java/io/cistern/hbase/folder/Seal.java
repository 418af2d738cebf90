package io.cistern.hbase.folder;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.ChecksumException;

/**
 * The CRC-32C of a file's bytes from {@code from} up to {@code to}, kept in an extended attribute.
 *
 * <p>It covers what HBase leaves to HDFS: the whole of a log, the trailer of a data file, and small
 * files such as table descriptors. An attribute follows its file through a rename, and needs no
 * sync of its own. Where the file system has no attributes, files go without.
 */
public record Seal(long from, long to, long crc) {
  /** A later format takes another name. */
  private static final String ATTRIBUTE = "cistern.seal1";

  private static final Pattern TEXT = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (\\d{1,10})");
  private static final int LONGEST_TEXT = 64;

  /** A data file's trailer is its last 4 KB. The blocks before it have checksums of their own. */
  private static final int TAIL_BYTES = 16 << 10;

  /** Checks a file against its seal, or gives it one: most ways of copying a file drop the seal. */
  public static void checkOrAdd(Path file) throws IOException {
    if (!check(file)) {
      ofTail(file).putOn(file);
    }
  }

  /** Throws if the file does not match its seal, and returns whether it has one. */
  static boolean check(Path file) throws IOException {
    Optional<Seal> seal = read(file);
    if (seal.isPresent() && !seal.get().equals(of(file, seal.get().from, seal.get().to))) {
      throw new ChecksumException("the file " + file + " is damaged", seal.get().from);
    }
    return seal.isPresent();
  }

  static Seal ofTail(Path file) throws IOException {
    long length = Files.size(file);
    return of(file, Math.max(0, length - TAIL_BYTES), length);
  }

  /** Returns false if the file system does not take it. */
  boolean putOn(Path file) {
    try {
      attributes(file).write(ATTRIBUTE, US_ASCII.encode(from + " " + to + " " + crc));
      return true;
    } catch (IOException unsupported) {
      return false;
    }
  }

  static void removeFrom(Path file) throws IOException {
    if (read(file).isPresent()) {
      attributes(file).delete(ATTRIBUTE);
    }
  }

  /** Stops early at the end of the file. A channel would fail in an interrupted thread. */
  private static Seal of(Path file, long from, long to) throws IOException {
    CRC32C crc = new CRC32C();
    byte[] buffer = new byte[TAIL_BYTES];
    long at = from;
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      in.seek(from);
      int count;
      while (at < to && (count = in.read(buffer, 0, (int) Math.min(buffer.length, to - at))) > 0) {
        crc.update(buffer, 0, count);
        at += count;
      }
    }
    return new Seal(from, at, crc.getValue());
  }

  private static Optional<Seal> read(Path file) {
    ByteBuffer value = ByteBuffer.allocate(LONGEST_TEXT);
    try {
      attributes(file).read(ATTRIBUTE, value);
    } catch (IOException absent) {
      return Optional.empty();
    }
    Matcher text = TEXT.matcher(US_ASCII.decode(value.flip()));
    return text.matches()
        ? Optional.of(
            new Seal(
                Long.parseLong(text.group(1)),
                Long.parseLong(text.group(2)),
                Long.parseLong(text.group(3))))
        : Optional.empty();
  }

  private static UserDefinedFileAttributeView attributes(Path file) throws IOException {
    UserDefinedFileAttributeView view =
        Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
    if (view == null) {
      throw new IOException("This system has no extended attributes");
    }
    return view;
  }
}
