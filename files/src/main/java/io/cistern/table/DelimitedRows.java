package io.cistern.table;

import java.util.ArrayList;
import java.util.List;

/**
 * Splits a block of delimited text, by RFC 4180 where the text follows it. A quote counts only at
 * the start of a cell and only if its partner ends one, so a stray quote spoils one line at most.
 * Cells are trimmed, and where the delimiter is a space, a run of spaces is one delimiter.
 *
 * <p>FastCSV would add about a tenth to a whole import. It is not used because it cannot recover
 * from a stray quote, split at runs of spaces, or give a rejected row as it was written.
 */
final class DelimitedRows implements RowReader {
  private static final byte QUOTE = '"';

  private final byte[] text;
  private final int length;
  private final byte delimiter;
  private int position;
  private long lines;
  private boolean doubledQuotes;
  private boolean ranOut;

  DelimitedRows(byte[] text, int length, byte delimiter) {
    this.text = text;
    this.length = length;
    this.delimiter = delimiter;
  }

  /** Returns the end of the last row that cannot change when more text follows. */
  int afterLastRow() {
    int sure = lastSureRow();
    return sure > 0 ? sure : afterLastRowFromStart();
  }

  /**
   * Returns the start of the last line if no quoted cell can reach into it, or else 0. None can if
   * the line's first quote could not close one.
   */
  private int lastSureRow() {
    int start = length < 2 ? 0 : LineSyntax.afterLastLine(text, length - 1);
    int next = ByteSearch.indexOf(text, start, length, QUOTE) + 1;
    return next < length && text[next] > QUOTE && text[next] != delimiter ? start : 0;
  }

  private int afterLastRowFromStart() {
    Cells row = new Cells();
    int end = 0;
    while (next(row) && !ranOut) {
      end = position;
    }
    return end;
  }

  @Override
  public boolean next(Cells row) {
    if (position >= length) {
      return false;
    }
    int start = position;
    row.startOver(text, ++lines);
    row.quoted().clear();
    doubledQuotes = false;
    int at = addCells(row, start);
    position = LineSyntax.afterBreak(text, at, length);
    if (doubledQuotes && row.fault() == null) {
      undouble(row);
    }
    if (at - start > FileLimits.ROW_BYTES) {
      row.fail(LineSyntax.TOO_LONG);
    }
    row.setSource(text, start, at);
    return true;
  }

  @Override
  public long lines() {
    return lines;
  }

  /** Adds the cells of a row, and returns where it ends. */
  private int addCells(Cells row, int start) {
    byte[] text = this.text;
    long delimiters = delimiter * ByteSearch.ONES;
    int lastWord = length - Long.BYTES;
    for (int from = start, end; ; from = end + 1) {
      long hits = 0;
      for (end = from; end <= lastWord; end += Long.BYTES) {
        hits = ByteSearch.cellEnds(ByteSearch.word(text, end), delimiters);
        if (hits != 0) {
          break;
        }
      }
      end += Long.numberOfTrailingZeros(hits) >>> 3;
      // Most cells are bare: they have neither quotes nor padding.
      if (hits != 0
          && text[from] > QUOTE
          && end > from
          && text[end - 1] > ' '
          && endsCell(text[end])) {
        row.addSpan(from, end);
      } else {
        end = addCell(row, from, start);
      }
      if (end >= length || text[end] != delimiter) {
        return end;
      }
    }
  }

  private boolean endsCell(byte next) {
    return next == delimiter || next == '\n' || next == '\r';
  }

  /** Adds the cell at a position, and returns the position of what ends it. */
  private int addCell(Cells row, int at, int rowStart) {
    int from = skipPadding(at);
    if (from < length && text[from] == QUOTE) {
      int end = addQuoted(row, from, rowStart);
      if (end >= 0) {
        return end;
      }
    }
    int end = ByteSearch.cellEnd(text, from, length, delimiter);
    int to = end;
    while (to > from && isPadding(text[to - 1])) {
      to--;
    }
    if (to > from || delimiter != ' ') {
      row.addSpan(from, to);
    }
    return end;
  }

  /** Adds a quoted cell and returns the position of what ends it, or -1 if it is not one. */
  private int addQuoted(Cells row, int open, int rowStart) {
    int limit = Math.min(length, rowStart + FileLimits.ROW_BYTES);
    int close = ByteSearch.indexOf(text, open + 1, limit, QUOTE);
    while (close + 1 < limit && text[close + 1] == QUOTE) {
      doubledQuotes = true;
      close = ByteSearch.indexOf(text, close + 2, limit, QUOTE);
    }
    ranOut |= close >= length;
    int firstBreak = LineSyntax.lineEnd(text, open, close);
    if (close < limit) {
      int end = delimiter == ' ' ? close + 1 : skipPadding(close + 1);
      if (end == length || endsCell(text[end])) {
        for (int at = firstBreak; at < close; lines++) {
          at = LineSyntax.lineEnd(text, LineSyntax.afterBreak(text, at, close), close);
        }
        row.quoted().set(row.size());
        row.addSpan(open + 1, close);
        return end;
      }
    }
    if (close >= limit || firstBreak < close) {
      row.fail("a quote is opened and never closed");
    }
    return -1;
  }

  private int skipPadding(int from) {
    int at = from;
    while (at < length && isPadding(text[at]) && (text[at] != delimiter || delimiter == ' ')) {
      at++;
    }
    return at;
  }

  private static boolean isPadding(byte next) {
    return next <= ' ' && (next == ' ' || next == '\t' || next == 0);
  }

  private void undouble(Cells row) {
    List<String> cells = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      cells.add(row.quoted().get(i) ? row.text(i).replace("\"\"", "\"") : row.text(i));
    }
    row.startOwn(row.line());
    for (int i = 0; i < cells.size(); i++) {
      row.set(i, cells.get(i), Cells.Kind.TYPED);
    }
  }
}
