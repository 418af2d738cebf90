package io.cistern.table;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Tells the format of a file from its content. Its name plays no part. */
public final class Grids {
  private static final Map<String, String> FOREIGN =
      Map.of(
          "\u00d0\u00cf\021\u00e0",
              "it is an old or password-protected workbook: save it as xlsx or CSV",
          "%PDF-", "it is a PDF file",
          "BZh91AY", "it is packed with bzip2: unpack it, or pack it with gzip",
          "(\u00b5/\u00fd", "it is packed with zstd: unpack it, or pack it with gzip",
          "\u00fd7zXZ", "it is packed with xz: unpack it, or pack it with gzip",
          "\"TOB", "it is a binary Campbell Scientific file: convert it to TOA5");

  private Grids() {}

  /** Returns the file's rows in whichever format it has. */
  public static Grid of(FileContent content, TableOptions options) throws IOException {
    if (content.startsWith("PK\003\004")) {
      return new WorkbookGrid(content, options.sheet());
    }
    if (content.startsWith("Obj\001")) {
      return new AvroGrid(content);
    }
    if (content.startsWith("PAR1\025")) {
      return new ParquetGrid(content);
    }
    for (Map.Entry<String, String> foreign : FOREIGN.entrySet()) {
      if (content.startsWith(foreign.getKey())) {
        throw new FileFault(foreign.getValue());
      }
    }
    Optional<Grid> json = JsonGrid.recognise(content, options.sheet());
    return json.isPresent() ? json.get() : new DelimitedGrid(content, options.delimiter());
  }
}
