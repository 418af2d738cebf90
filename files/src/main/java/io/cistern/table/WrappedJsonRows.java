package io.cistern.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The objects of one list in a JSON document. Each also gets the values of the objects around it.
 */
final class WrappedJsonRows implements RowReader {
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  /** A value that stands outside the list. */
  record Outer(String name, String text, Cells.Kind kind) {}

  private final JsonGrid grid;
  private final JsonCells cells;
  private final JsonParser json;
  private final JsonLists.Choice list;
  private final ListMultimap<Integer, Outer> outer;

  /** For each open object, the number of the wrapper that it is or is a part of. */
  private final Deque<Integer> open = new ArrayDeque<>();

  private int wrappers;

  /** Creates a reader, given each wrapper's values from {@link #readOuterValues}. */
  WrappedJsonRows(
      JsonGrid grid, JsonParser json, JsonLists.Choice list, ListMultimap<Integer, Outer> outer) {
    this.grid = grid;
    this.cells = new JsonCells(grid);
    this.json = json;
    this.list = list;
    this.outer = outer;
  }

  /** Reads the whole document for the wrappers' values, since they may stand after their list. */
  void readOuterValues() throws IOException {
    try {
      while (toNextRow(true)) {
        json.skipChildren();
      }
    } catch (JsonProcessingException e) {
      throw fault(e);
    }
  }

  @Override
  public boolean next(Cells row) throws IOException {
    try {
      if (!toNextRow(false)) {
        return false;
      }
      row.startOwn(json.currentTokenLocation().getLineNr());
      cells.read(json, row);
    } catch (JsonProcessingException e) {
      throw fault(e);
    }
    int last = -1;
    for (int wrapper : open) {
      for (Outer value : wrapper == last ? List.<Outer>of() : outer.get(wrapper)) {
        int cell = grid.position(value.name());
        row.set(
            row.isEmpty(cell) ? cell : grid.position("outer." + value.name()),
            value.text(),
            value.kind());
      }
      last = wrapper;
    }
    return true;
  }

  private boolean toNextRow(boolean gather) throws IOException {
    for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
      JsonStreamContext place =
          token.isStructStart() ? json.getParsingContext().getParent() : json.getParsingContext();
      if (place.inArray()
          && !token.isStructEnd()
          && token != JsonToken.VALUE_NULL
          && nameOf(place).equals(list.name())) {
        return true;
      } else if (token == JsonToken.START_OBJECT) {
        open.push(place.inObject() ? open.element() : wrappers++);
      } else if (token == JsonToken.END_OBJECT) {
        open.pop();
      } else if (token == JsonToken.START_ARRAY && !leadsToList(nameOf(place))) {
        json.skipChildren();
      } else if (gather
          && token.isScalarValue()
          && token != JsonToken.VALUE_NULL
          && place.inObject()) {
        gather(place, token);
      }
    }
    return false;
  }

  /** Where rows have their own time, one around them is that of the answer or of its range. */
  private void gather(JsonStreamContext place, JsonToken token) throws IOException {
    String key = place.getCurrentName();
    String text = json.getText();
    if (!list.timed() || !JsonLists.isTime(key, text) || DAY.matcher(text).matches()) {
      String name =
          leadsToList(nameOf(place.getParent()))
              ? key
              : place.getParent().getCurrentName() + "." + key;
      outer.put(open.element(), new Outer(name, text, JsonCells.kindOf(token)));
    }
  }

  private boolean leadsToList(String name) {
    return name.isEmpty() || (list.name() + ".").startsWith(name + ".");
  }

  private static String nameOf(JsonStreamContext place) {
    if (place.inRoot()) {
      return "";
    }
    String above = nameOf(place.getParent());
    return place.inArray()
        ? above
        : above.isEmpty() ? place.getCurrentName() : above + "." + place.getCurrentName();
  }

  private FileFault fault(JsonProcessingException failure) {
    return new FileFault("at line " + lines() + " " + JsonCells.describe(failure), failure);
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
