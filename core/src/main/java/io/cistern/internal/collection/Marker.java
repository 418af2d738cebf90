package io.cistern.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.CorruptStoreException;
import io.cistern.container.ContainerInfo;
import io.cistern.internal.mapping.Values;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The cell that every write to a row renews. It says whether the row exists, since HBase's own
 * delete markers would hide a later put in the same millisecond, and conditional writes compare it.
 *
 * @param versions how many versions the collection kept when the write was made
 */
record Marker(boolean removal, int versions, String stamp) {
  /** No column can have this name. */
  static final byte[] QUALIFIER = {};

  /** How many markers a row keeps: one more than a collection without a journal shows. */
  static final int KEPT = Families.MOST_WITHOUT_JOURNAL + 1;

  private static final byte[] PUT = "1 put ".getBytes(UTF_8);
  private static final Pattern FORMAT =
      Pattern.compile("1 (put|removed) (all|[1-9][0-9]{0,8}) (\\S+)");

  byte[] encode() {
    String count = versions > 999_999_999 ? "all" : Integer.toString(versions);
    return ((removal ? "1 removed " : "1 put ") + count + " " + stamp).getBytes(UTF_8);
  }

  static Marker decode(byte[] rowKey, byte[] value) {
    String text = new String(value, UTF_8);
    Matcher parts = FORMAT.matcher(text);
    if (!parts.matches()) {
      throw new CorruptStoreException(
          "Cannot read the row %s: its marker %s is damaged or from a newer Cistern"
              .formatted(new String(rowKey, UTF_8), Values.show(text)));
    }
    String count = parts.group(2);
    return new Marker(
        parts.group(1).equals("removed"),
        count.equals("all") ? ContainerInfo.ALL_VERSIONS : Integer.parseInt(count),
        parts.group(3));
  }

  /** Returns whether the marked row exists, without parsing in the usual case. */
  static boolean isPut(byte[] rowKey, byte[] value) {
    return Arrays.mismatch(value, PUT) == PUT.length || !decode(rowKey, value).removal();
  }
}
