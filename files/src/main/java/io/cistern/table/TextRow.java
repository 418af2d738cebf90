package io.cistern.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A row as cleaned text, without the empty cells at its end. */
public record TextRow(long line, List<String> cells) {
  private static final int SAMPLE_ROWS = 300;
  private static final int FEWEST_SAMPLE_ROWS = 8;

  public static TextRow of(Cells row) {
    return new TextRow(
        row.line(), row.texts().subList(0, row.width()).stream().map(Labels::clean).toList());
  }

  /** Returns the first rows of a file that are not empty: 300, or about a megabyte of them. */
  public static List<TextRow> sample(Grid grid) throws IOException {
    List<TextRow> sample = new ArrayList<>();
    String fault = null;
    try (RowReader rows = grid.rows()) {
      Cells row = new Cells();
      long size = 0;
      while (sample.size() < SAMPLE_ROWS
          && (size < FileLimits.ROW_BYTES || sample.size() < FEWEST_SAMPLE_ROWS)
          && rows.next(row)) {
        if (row.fault() != null) {
          fault = fault == null ? "line " + row.line() + " is refused: " + row.fault() : fault;
        } else if (row.width() > 0) {
          TextRow text = of(row);
          sample.add(text);
          size += text.cells.stream().mapToLong(cell -> cell.length() + 1L).sum();
        }
      }
    }
    if (sample.isEmpty() && (fault != null || grid.names().isEmpty())) {
      throw new FileFault(fault == null ? "it is empty" : fault);
    }
    return sample;
  }

  /** Returns a cell, which is empty if it is past the last one. */
  public String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  /** Returns how many cells are not empty. */
  public long filled() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  /** Returns the first cell that is not empty, or empty text. */
  public String first() {
    return cells.stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("");
  }
}
