package io.cistern.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes aligned columns, numbers to the right. Widths come from the records seen so far, a page at
 * a time, and nothing is ever cut off.
 */
final class TableWriter implements RecordWriter {
  private static final int PAGE_RECORDS = 1000;

  /** One long value widens its own line past this, not every line. */
  private static final int MAX_PADDED_WIDTH = 80;

  private final Writer out;
  private final int[] widths;
  private final boolean[] numeric;
  private final List<String[]> page = new ArrayList<>();
  private boolean headerWritten;

  TableWriter(List<String> columns, Writer out) {
    this.out = out;
    widths = new int[columns.size()];
    numeric = new boolean[columns.size()];
    write(columns);
  }

  @Override
  public void write(List<? extends @Nullable Object> values) {
    String[] cells = new String[widths.length];
    for (int i = 0; i < cells.length; i++) {
      Object value = values.get(i);
      cells[i] = value == null ? "" : TerminalText.oneLine(ValueText.of(value));
      widths[i] = Math.max(widths[i], Math.min(width(cells[i]), MAX_PADDED_WIDTH));
      numeric[i] |= value instanceof Number;
    }
    page.add(cells);
    if (page.size() >= PAGE_RECORDS) {
      writePage();
    }
  }

  @Override
  public void close() {
    writePage();
  }

  private void writePage() {
    try {
      for (String[] cells : page) {
        writeLine(cells);
        if (!headerWritten) {
          headerWritten = true;
          writeLine(Arrays.stream(widths).mapToObj("-"::repeat).toArray(String[]::new));
        }
      }
      page.clear();
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeLine(String[] cells) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(cells[i])));
      line.append(numeric[i] ? padding : cells[i]).append(numeric[i] ? cells[i] : padding);
      line.append("  ");
    }
    out.write(line.toString().stripTrailing());
    out.write('\n');
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
