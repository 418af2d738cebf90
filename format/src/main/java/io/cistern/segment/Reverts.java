package io.cistern.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.column.Batch;
import io.cistern.column.Vector;

/**
 * The entries of a log that take an import back. Such an entry has no values, and its writer is
 * {@code revert-} and the import's id. From then on, that import's earlier entries for the instant
 * do not count. It names no value, so it cannot undo what another writer stores meanwhile.
 */
public final class Reverts {
  /** The column of a packed segment that is true where no entry of an instant counts any more. */
  static final String GONE = "\tgone";

  private static final String PREFIX = "revert-";

  private Reverts() {}

  /** Returns the writer of the entries that take an import back. */
  public static String writerFor(String importId) {
    return PREFIX + importId;
  }

  public static boolean isRevert(String writer) {
    return writer.startsWith(PREFIX);
  }

  /** Returns whether an entry is a write that none after it, and before {@code end}, takes back. */
  static boolean counts(Batch entries, int entry, int end) {
    Vector writers = entries.column(VersionLog.WRITER_COLUMN);
    String writer = new String(writers.bytes(entry), UTF_8);
    if (isRevert(writer)) {
      return false;
    }
    for (int later = entry + 1; later < end; later++) {
      if (new String(writers.bytes(later), UTF_8).equals(writerFor(writer))) {
        return false;
      }
    }
    return true;
  }
}
