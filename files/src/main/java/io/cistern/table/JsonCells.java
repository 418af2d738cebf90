package io.cistern.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;

/** Copies a JSON object into the cells of a row. An array stays JSON text. */
final class JsonCells {
  private final JsonGrid grid;

  JsonCells(JsonGrid grid) {
    this.grid = grid;
  }

  /** Reads the value at which the parser stands. */
  void read(JsonParser json, Cells row) throws IOException {
    if (json.currentToken() == JsonToken.START_OBJECT) {
      readMembers(json, "", row);
    } else {
      json.skipChildren();
      row.fail("it is not a JSON object");
    }
  }

  private void readMembers(JsonParser json, String prefix, Cells row) throws IOException {
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      String name = prefix.isEmpty() ? key : prefix + key;
      JsonToken token = json.nextToken();
      if (token == JsonToken.START_OBJECT) {
        readMembers(json, name + ".", row);
        continue;
      }
      int cell = grid.position(name);
      if (!row.isEmpty(cell)) {
        row.fail("it has the key " + FileFault.quote(name) + " twice");
      }
      if (token == JsonToken.START_ARRAY) {
        row.set(cell, arrayText(json), Cells.Kind.TEXT);
      } else if (token != null && token != JsonToken.VALUE_NULL) {

        row.set(
            cell,
            json.getTextCharacters(),
            json.getTextOffset(),
            json.getTextLength(),
            kindOf(token));
      }
    }
  }

  static Cells.Kind kindOf(JsonToken token) {
    return token == JsonToken.VALUE_STRING
        ? Cells.Kind.TEXT
        : token.isNumeric() ? Cells.Kind.NUMBER : Cells.Kind.TYPED;
  }

  private static String arrayText(JsonParser json) throws IOException {
    StringWriter text = new StringWriter();
    try (com.fasterxml.jackson.core.JsonGenerator copy = JsonGrid.FACTORY.createGenerator(text)) {
      for (int depth = 0; json.currentToken() != null; json.nextToken()) {
        copy.copyCurrentEventExact(json);
        depth +=
            json.currentToken().isStructStart() ? 1 : json.currentToken().isStructEnd() ? -1 : 0;
        if (text.getBuffer().length() > FileLimits.ROW_BYTES) {
          throw new FileFault("an array is refused: " + LineSyntax.TOO_LONG);
        }
        if (depth == 0) {
          break;
        }
      }
    }
    return text.toString();
  }

  /** Returns a parser's complaint without its advice to programmers. */
  static String describe(JsonProcessingException failure) {
    String cause = String.valueOf(failure.getOriginalMessage());
    return cause.contains("nesting depth")
        ? "it nests deeper than the limit of " + FileLimits.NESTING
        : "it is not valid JSON: "
            + cause
                .replaceFirst("(?s)(: | \\(start marker| \\(for |, from `).*", "")
                .replaceAll("\\p{Cc}", "?");
  }
}
