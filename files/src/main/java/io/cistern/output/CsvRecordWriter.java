package io.cistern.output;

import com.google.common.base.Ascii;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes {@link Format#CSV}. */
final class CsvRecordWriter implements RecordWriter {
  private static final Set<String> WORDS = Set.of("true", "false");

  private final CsvWriter csv;

  private final int firstMarked;
  private boolean marked;

  /** Creates a writer that, from a column on, quotes text which could be read as something else. */
  CsvRecordWriter(List<String> columns, Writer out, int firstMarked) {
    this.firstMarked = firstMarked;
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(
                new QuoteStrategy() {
                  @Override
                  public boolean quoteEmpty(int line, int column) {
                    return true;
                  }

                  @Override
                  public boolean quoteValue(int line, int column, String value) {
                    return marked;
                  }
                })
            .build(out);
    write(columns);
  }

  @Override
  public void write(List<? extends @Nullable Object> values) {
    CsvWriter.CsvWriterRecord record = csv.writeRecord();
    int column = 0;
    for (Object value : values) {
      marked = column++ >= firstMarked && value instanceof String text && needsMark(text);
      record.writeField(value == null ? null : field(value));
    }
    record.endRecord();
  }

  private static boolean needsMark(String text) {
    return text.isEmpty()
        || !Character.isLetter(text.charAt(0))
        || text.charAt(text.length() - 1) <= ' '
        || WORDS.contains(Ascii.toLowerCase(text));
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
