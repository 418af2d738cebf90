package io.cistern.ingest.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.CisternException;
import io.cistern.container.Names;
import io.cistern.container.Sensors;
import io.cistern.table.ByteSearch;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import org.jspecify.annotations.Nullable;

/** The rules for sensor ids. */
public final class SensorIds {

  private static final int MAX_LENGTH = Names.MAX_LENGTH - Sensors.STANDARD.prefix().length();

  private SensorIds() {}

  /** Returns why text cannot be a sensor id, if it cannot. */
  public static @Nullable String fault(String id) {
    if (id.isEmpty()) {
      return "it names no sensor";
    }

    try {
      Sensors.check(id);
      return null;
    } catch (CisternException e) {
      return e.getMessage();
    }
  }

  /** Returns an id's bytes once it is cleaned, or fails if it cannot be one. */
  public static byte[] require(String id) throws FileFault {
    String clean = Labels.clean(id);
    String fault = fault(clean);
    if (fault != null) {
      throw new FileFault(fault);
    }
    return clean.getBytes(UTF_8);
  }

  /** Returns whether bytes are certainly an id as they stand, with nothing to clean or refuse. */
  public static boolean isPlain(byte[] text, int from, int to) {
    if (isOneWord(text, from, to)) {
      long word = ByteSearch.word(text, from);
      // Letters, digits, dashes and dots all lie after the apostrophe and before 0x7f.
      long odd = word | (word + ByteSearch.ONES) | ByteSearch.below(word, '\'' + 1);
      if ((odd & ByteSearch.HIGH_BITS) << unusedBits(from, to) == 0) {
        return true;
      }
    }
    for (int at = from; at < to; at++) {
      if (text[at] < ' ' || text[at] == '#' || text[at] == 0x7f) {
        return false;
      }
    }
    return to > from
        && to - from <= MAX_LENGTH
        && text[from] != ' '
        && text[from] != '\''
        && text[to - 1] != ' ';
  }

  /** Returns a hash that is the same for ids that differ only in case. */
  static int foldedHash(byte[] id, int from, int to) {
    long word =
        isOneWord(id, from, to)
            ? (ByteSearch.word(id, from) | (0x20 * ByteSearch.ONES)) << unusedBits(from, to)
            : ByteSearch.HIGH_BITS;
    int hash = (word & ByteSearch.HIGH_BITS) == 0 ? hashOfWord(word) : hashOfAny(id, from, to);
    return (hash * 0x9e3779b9) >>> 16;
  }

  private static boolean isOneWord(byte[] text, int from, int to) {
    return to > from && to - from <= Long.BYTES && from <= text.length - Long.BYTES;
  }

  private static int unusedBits(int from, int to) {
    return Long.SIZE - Byte.SIZE * (to - from);
  }

  /** Gives what {@link #hashOfAny} does, by joining neighbours: bytes, then pairs, then halves. */
  private static int hashOfWord(long word) {
    long pairs = (word & 0x00ff00ff00ff00ffL) * 31 + ((word >>> 8) & 0x00ff00ff00ff00ffL);
    long halves =
        (pairs & 0x0000ffff0000ffffL) * (31 * 31) + ((pairs >>> 16) & 0x0000ffff0000ffffL);
    return (int) halves * (31 * 31 * 31 * 31) + (int) (halves >>> 32);
  }

  private static int hashOfAny(byte[] id, int from, int to) {
    int hash = 0;
    int all = 0;
    for (int at = from; at < to; at++) {
      hash = 31 * hash + (id[at] | 0x20);
      all |= id[at];
    }
    if (all < 0) {
      hash = 0;
      for (byte next : Names.fold(new String(id, from, to - from, UTF_8)).getBytes(UTF_8)) {
        hash = 31 * hash + (next | 0x20);
      }
    }
    return hash;
  }
}
