package io.cistern.job.bulk;

import com.fasterxml.jackson.databind.MappingIterator;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.Rejection;
import io.cistern.internal.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * What a task tells the submitter about one file, in files beside its cells.
 *
 * @param samples containers' names, each of which stands for an equal share of the cells' bytes
 */
record FileReport(ImportResult result, String format, List<String> samples) {
  /** The underscore keeps these files out of the second job's input. */
  static Path rejects(Path folder, int file) {
    return new Path(folder, "_rejects-" + file);
  }

  private static Path path(Path folder, int file) {
    return new Path(folder, "_report-" + file);
  }

  void write(FileSystem files, Path folder, int file) throws IOException {
    try (OutputStream out = files.create(path(folder, file))) {
      Json.MAPPER.writeValue(out, this);
    }
  }

  static FileReport read(FileSystem files, Path folder, int file) throws IOException {
    try (InputStream in = files.open(path(folder, file))) {
      return Json.MAPPER.readValue(in, FileReport.class);
    }
  }

  static void readRejects(FileSystem files, Path folder, int file, Consumer<Rejection> rejections)
      throws IOException {
    try (InputStream in = files.open(rejects(folder, file));
        MappingIterator<Rejection> rows = Json.MAPPER.readerFor(Rejection.class).readValues(in)) {
      rows.forEachRemaining(rejections);
    }
  }
}
