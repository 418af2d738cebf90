package io.cistern.table;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;

/**
 * Cells of the type {@code d}, which hold a date as ISO 8601 text. Strict workbooks have them, and
 * the library fails on that type, so they are given the type of text before it sees them.
 */
final class IsoDateCells {
  private static final byte[] DATE_TYPE = " t=\"d\"".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] TEXT_TYPE = " t=\"str\"".getBytes(StandardCharsets.US_ASCII);

  private IsoDateCells() {}

  /** Returns a workbook whose sheets have text in place of such cells. */
  static byte[] asText(byte[] workbook) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream(workbook.length);
    try (ZipFile parts =
            ZipFile.builder()
                .setSeekableByteChannel(new SeekableInMemoryByteChannel(workbook))
                .get();
        ZipOutputStream out = new ZipOutputStream(packed)) {
      out.setLevel(Deflater.BEST_SPEED);
      for (ZipArchiveEntry part : Collections.list(parts.getEntries())) {
        out.putNextEntry(new ZipEntry(part.getName()));
        try (InputStream in = parts.getInputStream(part)) {
          if (part.getName().contains("worksheets/")) {
            copy(in, out);
          } else {
            in.transferTo(out);
          }
        }
      }
    }
    return packed.toByteArray();
  }

  /** Copies XML with the type changed inside its tags, and returns whether it was anywhere. */
  static boolean copy(InputStream in, OutputStream out) throws IOException {
    byte[] chunk = new byte[1 << 16];
    boolean found = false;
    boolean inTag = false;
    int kept = 0;
    boolean more = true;
    while (more) {
      int length = kept + in.readNBytes(chunk, kept, chunk.length - kept);
      more = length == chunk.length;
      int written = 0;
      int at = 0;
      for (; at + DATE_TYPE.length <= length; at++) {
        inTag = chunk[at] == '<' || (inTag && chunk[at] != '>');
        if (inTag
            && chunk[at] == ' '
            && ByteSearch.same(chunk, at, DATE_TYPE, 0, DATE_TYPE.length)) {
          found = true;
          out.write(chunk, written, at - written);
          out.write(TEXT_TYPE);
          written = at + DATE_TYPE.length;
        }
      }
      // The last few bytes may begin a match that the next chunk ends.
      int end = more ? Math.max(at, written) : length;
      out.write(chunk, written, end - written);
      kept = length - end;
      System.arraycopy(chunk, end, chunk, 0, kept);
    }
    return found;
  }
}
