package io.cistern.ingest.readings;

import io.cistern.table.ByteSearch;
import io.cistern.table.FileLimits;
import io.cistern.table.LineSyntax;

/** Finds where a point of line protocol ends, if its quoted text may hold line breaks. */
final class QuotedBreaks {
  /** Says that a quote was still open at the end of the text. */
  static final int OPEN = -1;

  private QuotedBreaks() {}

  /**
   * Returns the end of the line on which a point ends, or {@link #OPEN}. A quote whose partner does
   * not end a field was most likely never closed, so it takes no later line with it.
   */
  static int pointEnd(byte[] text, int from, int length) {
    int lineEnd = LineSyntax.lineEnd(text, from, length);
    int at = LineParser.find(text, from, lineEnd, ' ', ' ');
    while (true) {
      at = LineParser.find(text, at, lineEnd, '=', '=') + 1;
      if (at >= lineEnd) {
        return lineEnd;
      }
      if (text[at] == '"') {
        int close = LineParser.find(text, at + 1, length, '"', '"');
        if (close == length) {
          return OPEN;
        }
        at = close + 1;
        if (at < length && ", \r\n".indexOf(text[at]) < 0) {
          return lineEnd;
        }
        lineEnd = at > lineEnd ? LineSyntax.lineEnd(text, at, length) : lineEnd;
      }
    }
  }

  /** Returns where the last whole point ends in a file that goes on, or 0 if none does. */
  static int afterLastPoint(byte[] text, int length) {
    int end = LineSyntax.afterLastLine(text, length);
    int from = 0;
    while (from < end) {
      int to = ByteSearch.cellEnd(text, from, end, (byte) '"');
      if (to < end && text[to] == '"') {
        while (text[from] == ' ' || text[from] == '\t') {
          from++;
        }
        to = text[from] == '#' ? LineSyntax.lineEnd(text, to, end) : pointEnd(text, from, end);
      }
      if (to == OPEN) {
        // A point that is longer than the limit is rejected wherever it is cut.
        return end - from > FileLimits.ROW_BYTES || from == 0 ? end : from;
      }
      from = LineSyntax.afterBreak(text, to, end);
    }
    return end;
  }
}
