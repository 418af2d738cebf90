package io.cistern.table;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** How much a file may hold. Past a limit it is refused before it can exhaust memory or disk. */
public final class FileLimits {
  /** The most bytes in a row of text. */
  public static final int ROW_BYTES = 1 << 20;

  /** The most cells in a row. */
  public static final int COLUMNS = 16_384;

  /** The deepest nesting of JSON, XML and Avro records. */
  public static final int NESTING = 64;

  /** The most bytes in a workbook, and in its unpacked table of texts: both are held in memory. */
  public static final int WORKBOOK_BYTES = 128 << 20;

  /** The most bytes in a block of an Avro file, packed or unpacked. */
  public static final int AVRO_BLOCK_BYTES = 64 << 20;

  /** The most bytes in a page or the footer of a Parquet file, packed or unpacked. */
  public static final int PARQUET_PAGE_BYTES = 64 << 20;

  private static final long UNPACKED_RATIO = 200;
  private static final long UNPACKED_FLOOR = 256L << 20;

  private FileLimits() {}

  /** Returns the most bytes that a packed file of this size may unpack to. */
  public static long unpackedBytes(long packed) {
    return Math.max(UNPACKED_FLOOR, packed * UNPACKED_RATIO);
  }

  /** Returns unpacked bytes that fail once there are more than a limit. */
  static InputStream capped(InputStream in, long limit) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(in)
        .setMaxCount(limit + 1)
        .setOnMaxCount(
            (max, count) -> {
              throw new FileFault("it unpacks to more than the limit of " + (limit >> 20) + " MB");
            })
        .get();
  }
}
