package io.cistern.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * JSON objects, one to a line, in one array, or in a list that other objects wrap. Each key is a
 * column, in the order in which keys first appear; the keys of an inner object are joined to its
 * own with a point.
 */
public final class JsonGrid implements Grid, LineSyntax {
  private static final Pattern START =
      Pattern.compile("(?:\\s*+//.*+){0,20}\\s*+(\\[\\s*+)?(\\{\\s*+[\"}].*+)");
  private static final Pattern EMPTY_ARRAY = Pattern.compile("\\s*+\\[\\s*+]\\s*+");

  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(FileLimits.NESTING)
                  .maxStringLength(FileLimits.ROW_BYTES)
                  .build())
          .build();

  private final FileContent content;
  private final boolean lines;
  private final Map<String, Integer> positions = new ConcurrentHashMap<>();
  private final List<String> names = new CopyOnWriteArrayList<>();

  private final Optional<JsonLists.Choice> list;
  private final ListMultimap<Integer, WrappedJsonRows.Outer> outer = ArrayListMultimap.create();

  private JsonGrid(FileContent content, boolean lines, Optional<JsonLists.Choice> list) {
    this.list = list;
    this.content = content;
    this.lines = lines;
  }

  static Optional<Grid> recognise(FileContent content, Optional<String> listName)
      throws IOException {
    String head = content.head();
    Matcher start = START.matcher(head);
    if (!start.lookingAt()) {
      return EMPTY_ARRAY.matcher(head).matches()
          ? Optional.of(new JsonGrid(content, false, Optional.empty()))
          : Optional.empty();
    }
    Optional<JsonLists.Choice> list = JsonLists.choose(content, listName);
    boolean lines = list.isEmpty() && start.group(1) == null && start.group(2).lines().count() == 1;
    JsonGrid grid = new JsonGrid(content, lines, list);
    if (list.isPresent()) {
      try (WrappedJsonRows rows = grid.wrappedRows(list.get())) {
        rows.readOuterValues();
      }
    }
    return Optional.of(grid);
  }

  private WrappedJsonRows wrappedRows(JsonLists.Choice chosen) throws IOException {
    return new WrappedJsonRows(this, FACTORY.createParser(content.text()), chosen, outer);
  }

  @Override
  public boolean hasUnitColumn() {
    return list.isPresent();
  }

  @Override
  public String format() {
    return lines
        ? "JSON Lines"
        : list.map(chosen -> "JSON (list " + FileFault.quote(chosen.name()) + ")").orElse("JSON");
  }

  @Override
  public List<String> notes() {
    return content.notes();
  }

  @Override
  public RowReader rows() throws IOException {
    if (list.isPresent()) {
      return wrappedRows(list.get());
    }
    return lines
        ? new TextBlocks(content.text(), this).rows(this)
        : new JsonDocumentRows(new JsonCells(this), FACTORY.createParser(content.text()));
  }

  @Override
  public RowReader rows(byte[] text, int length) {
    return new JsonLineRows(new JsonCells(this), text, length);
  }

  @Override
  public Optional<LineSyntax> syntax() {
    return lines ? Optional.of(this) : Optional.empty();
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.of(Collections.unmodifiableList(names));
  }

  /** Returns a key's column, which is {@link FileLimits#COLUMNS} once there are too many. */
  int position(String key) {
    Integer known = positions.get(key);
    return known != null ? known : add(key);
  }

  private synchronized int add(String key) {
    if (!positions.containsKey(key) && names.size() < FileLimits.COLUMNS) {
      names.add(key);
      positions.put(key, names.size() - 1);
    }
    return positions.getOrDefault(key, FileLimits.COLUMNS);
  }
}
