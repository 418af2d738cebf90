package io.cistern.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes {@link Format#CSV}. */
final class CsvRecordWriter implements RecordWriter {
  private final CsvWriter csv;

  CsvRecordWriter(List<String> columns, Writer out) {
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .build(out);
    write(columns);
  }

  @Override
  public void write(List<? extends @Nullable Object> values) {
    CsvWriter.CsvWriterRecord record = csv.writeRecord();
    for (Object value : values) {
      record.writeField(value == null ? null : field(value));
    }
    record.endRecord();
  }

  private static String field(Object value) {
    String text = ValueText.of(value);
    return value instanceof Number ? text : SpreadsheetText.escape(text);
  }

  @Override
  public void close() {
    try {
      csv.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
