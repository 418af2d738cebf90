package io.cistern.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A block of JSON Lines. One parser runs through the block for speed, and is started afresh after a
 * bad line, so that the line spoils only itself.
 */
final class JsonLineRows implements RowReader {
  private final JsonCells cells;
  private final byte[] text;
  private final int length;
  private @Nullable JsonParser json;
  private int parserStart;
  private int position;
  private long lines;

  JsonLineRows(JsonCells cells, byte[] text, int length) {
    this.cells = cells;
    this.text = text;
    this.length = length;
  }

  @Override
  public boolean next(Cells row) throws IOException {
    if (position >= length) {
      return false;
    }
    int start = position;
    int end = LineSyntax.lineEnd(text, start, length);
    position = LineSyntax.afterBreak(text, end, length);
    row.startOwn(++lines);
    row.setSource(text, start, end);
    while (start < end && (text[start] == ' ' || text[start] == '\t')) {
      start++;
    }
    while (end > start && (text[end - 1] == ' ' || text[end - 1] == '\t' || text[end - 1] == ',')) {
      end--;
    }
    if (end - start > FileLimits.ROW_BYTES) {
      row.fail(LineSyntax.TOO_LONG);
    } else if (start < end && text[start] == '{') {
      read(row, start, end);
    } else if (start < end && text[start] != '/') {
      row.fail("it is not a JSON object");
    }
    boolean restart =
        row.fault() != null
            || end >= length
            || text[end] == ','
            || start == end
            || text[start] != '{';
    if (restart && json != null) {
      json.close();
      json = null;
    }
    return true;
  }

  private void read(Cells row, int start, int end) throws IOException {
    try {
      if (json == null) {
        parserStart = start;
        json = JsonGrid.FACTORY.createParser(text, start, length - start);
      }
      json.nextToken();
      cells.read(json, row);
      if (parserStart + json.currentLocation().getByteOffset() != end) {
        row.fail("it is not one whole JSON object");
      }
    } catch (JsonProcessingException e) {
      row.fail(JsonCells.describe(e));
    } catch (java.io.CharConversionException e) {
      row.fail("it is not text");
    }
  }

  @Override
  public long lines() {
    return lines;
  }
}
