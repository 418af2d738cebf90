package io.cistern.table;

import com.google.common.collect.Lists;
import com.google.common.io.CountingInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/**
 * One sheet of an xlsx workbook: the one that is named, or else the first visible one that holds a
 * table.
 */
final class WorkbookGrid implements Grid {
  private static final int SAMPLE_ROWS = 200;

  private final ReadableWorkbook book;
  private final Sheet sheet;
  private final List<String> others;

  WorkbookGrid(FileContent content, Optional<String> name) throws IOException {
    byte[] zip;
    try (InputStream in = content.bytes()) {
      zip = in.readNBytes(FileLimits.WORKBOOK_BYTES + 1);
    }
    if (zip.length > FileLimits.WORKBOOK_BYTES) {
      throw new FileFault(
          "it is larger than the limit of "
              + (FileLimits.WORKBOOK_BYTES >> 20)
              + " MB for a workbook");
    }
    try {
      byte[] readable = checkParts(zip) ? IsoDateCells.asText(zip) : zip;
      book =
          new ReadableWorkbook(new ByteArrayInputStream(readable), new ReadingOptions(true, true));
      List<Sheet> sheets =
          book.getSheets().filter(one -> name.isPresent() || !isHidden(one)).toList();
      List<Sheet> tables = new ArrayList<>();
      for (Sheet candidate : sheets) {
        if (name.isPresent()
            ? candidate.getName().equalsIgnoreCase(name.get())
            : holdsTable(candidate)) {
          tables.add(candidate);
        }
      }
      if (tables.isEmpty() && (name.isPresent() || sheets.isEmpty())) {
        throw new FileFault(
            "it has no sheet %s, only %s"
                .formatted(
                    FileFault.quote(name.orElse("")), Lists.transform(sheets, Sheet::getName)));
      }
      sheet = tables.isEmpty() ? sheets.get(0) : tables.get(0);
      others = tables.stream().skip(1).map(Sheet::getName).toList();
    } catch (FileFault e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw WorkbookRows.damaged(e);
    }
  }

  private static boolean isHidden(Sheet sheet) {
    return sheet.getVisibility() == SheetVisibility.HIDDEN
        || sheet.getVisibility() == SheetVisibility.VERY_HIDDEN;
  }

  /**
   * Unpacks every part once, since the sizes that a zip file states need not be true. Returns
   * whether a sheet has {@link IsoDateCells}.
   */
  private static boolean checkParts(byte[] zip) throws IOException {
    boolean isoDates = false;
    long left = FileLimits.unpackedBytes(zip.length);
    try (ZipFile parts =
        ZipFile.builder().setSeekableByteChannel(new SeekableInMemoryByteChannel(zip)).get()) {
      if (parts.getEntry("[Content_Types].xml") == null) {
        throw new FileFault(
            "it is a zip file but no xlsx workbook: unpack it, or save it as xlsx or CSV");
      }
      for (ZipArchiveEntry part : Collections.list(parts.getEntries())) {
        boolean streamed = part.getName().contains("worksheets/");
        long limit = streamed ? left : Math.min(left, FileLimits.WORKBOOK_BYTES);
        try (CountingInputStream in =
            new CountingInputStream(FileLimits.capped(parts.getInputStream(part), limit))) {
          isoDates |= IsoDateCells.copy(in, OutputStream.nullOutputStream()) && streamed;
          left -= in.getCount();
        }
      }
    }
    return isoDates;
  }

  private boolean holdsTable(Sheet candidate) throws IOException {
    try (RowReader rows = new WorkbookRows(candidate, book.isDate1904())) {
      Cells row = new Cells();
      int full = 0;
      for (int seen = 0; seen < SAMPLE_ROWS && full < 2 && rows.next(row); seen++) {
        full += row.texts().stream().filter(cell -> !cell.isEmpty()).count() > 1 ? 1 : 0;
      }
      return full == 2;
    }
  }

  @Override
  public String format() {
    return "xlsx (sheet " + FileFault.quote(sheet.getName()) + ")";
  }

  @Override
  public List<String> notes() {
    return others.isEmpty()
        ? List.of()
        : List.of("The sheets " + others + " were not read: choose one with [option sheet].");
  }

  @Override
  public RowReader rows() throws IOException {
    return new WorkbookRows(sheet, book.isDate1904());
  }
}
