package io.cistern.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;

/** JSON objects in an array, or one after another over several lines. A syntax error ends it. */
final class JsonDocumentRows implements RowReader {
  private final JsonCells cells;
  private final JsonParser json;

  JsonDocumentRows(JsonCells cells, JsonParser json) {
    this.cells = cells;
    this.json = json;
  }

  @Override
  public boolean next(Cells row) throws IOException {
    try {
      JsonToken token = json.nextToken();
      while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
        token = json.nextToken();
      }
      if (token == null) {
        return false;
      }
      row.startOwn(json.currentTokenLocation().getLineNr());
      cells.read(json, row);
      return true;
    } catch (JsonProcessingException e) {
      throw new FileFault("at line " + lines() + " " + JsonCells.describe(e), e);
    }
  }

  @Override
  public long lines() {
    return json.currentLocation().getLineNr();
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
