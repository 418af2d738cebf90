package io.cistern.table;

import io.cistern.Cursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;

/**
 * Reads a table of records by column name, in any format and as a spreadsheet saves it. Title
 * lines, comments, empty rows, repeated headers and footers are passed over. Every cell stays text.
 */
public final class TableReader implements Cursor<TableRow> {

  private static final int FOOTER_ROWS = 50;

  private final String file;
  private final Grid grid;
  private final RowReader rows;
  private final List<String> required;
  private final Cells cells = new Cells();
  private final Deque<TableRow> ready = new ArrayDeque<>();
  private final List<TableRow> footer = new ArrayList<>();
  private final TableFrame frame;
  private List<String> header = List.of();
  private List<String> keys = List.of();
  private boolean afterGap;
  private final boolean alikeNames;

  private TableReader(String file, Grid grid, List<String> required, boolean alikeNames)
      throws IOException {
    this.alikeNames = alikeNames;
    this.file = file;
    this.grid = grid;
    this.required = required;
    this.frame = findHeader();
    useHeader(frame.header().cells());
    this.rows = grid.rows();
  }

  /** Opens a local file whose header has the required columns, given as {@link Labels#key keys}. */
  public static TableReader open(Path file, String... required) {
    return open(Input.of(file), TableOptions.DETECT, List.of(required));
  }

  /** Opens a file whose header has the required columns, given as {@link Labels#key keys}. */
  public static TableReader open(Input input, TableOptions options, List<String> required) {
    return open(input, options, required, false);
  }

  /**
   * Opens a file in which names that are not required may differ only in case or punctuation. Of
   * such columns the first has the key, and the others a key with their position.
   */
  public static TableReader openWithAlikeNames(Path file, List<String> required) {
    return open(Input.of(file), TableOptions.DETECT, required, true);
  }

  private static TableReader open(
      Input input, TableOptions options, List<String> required, boolean alikeNames) {
    try {
      Grid grid = Grids.of(new FileContent(input, options.encoding()), options);
      return new TableReader(input.name(), grid, required, alikeNames);
    } catch (IOException e) {
      throw FileFault.naming(input.name(), e);
    }
  }

  /** Returns the {@link Labels#key keys} of the named columns, in the file's order. */
  public List<String> columns() {
    return keys.stream().filter(key -> !key.isEmpty()).toList();
  }

  /** Returns the name that the file gives the column with this key. */
  public String nameOf(String key) {
    return header.get(keys.indexOf(key));
  }

  /** Returns the rows that were taken for a footer. It is complete once every row is read. */
  public List<TableRow> footer() {
    return List.copyOf(footer);
  }

  /** Returns the file's format in words. */
  public String format() {
    return grid.format();
  }

  /** Returns what the user should know about how the file is read, in sentences. */
  public List<String> notes() {
    return grid.notes();
  }

  /** Returns the character between cells, if the file is delimited text. */
  public Optional<Character> delimiter() {
    return grid instanceof DelimitedGrid text ? Optional.of(text.delimiter()) : Optional.empty();
  }

  private TableFrame findHeader() throws IOException {
    List<TextRow> sample = TextRow.sample(grid);
    if (sample.isEmpty()) {
      throw new FileFault("it is empty");
    }
    List<TextRow> candidates =
        grid.names().map(names -> List.of(new TextRow(0, List.copyOf(names)))).orElse(sample);
    Optional<TableFrame> found =
        TableFrame.find(candidates, (row, column) -> namesKey(candidates.get(row), column) ? 1 : 0);
    if (found.isEmpty()) {
      TextRow widest =
          Collections.max(candidates, Comparator.comparingInt(row -> row.cells().size()));
      throw new FileFault(
          "its header must name "
              + String.join(", ", required)
              + ", but it has "
              + FileFault.quoteAll(widest.cells()));
    }
    return found.get();
  }

  /** The first required column is the key, and its row must have the others too. */
  private boolean namesKey(TextRow row, int column) {
    return required.isEmpty()
        || (Labels.same(row.cell(column), required.get(0))
            && required.stream()
                .allMatch(key -> row.cells().stream().anyMatch(name -> Labels.same(name, key))));
  }

  private void useHeader(List<String> names) throws FileFault {
    header = names.stream().map(Labels::clean).toList();
    keys = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (String name : header) {
      String key = keyOf(name);
      boolean apart =
          alikeNames
              && !key.isEmpty()
              && !taken.add(key)
              && !required.contains(key)
              && header.indexOf(name) == keys.size();
      keys.add(apart ? key + "#" + keys.size() : key);
    }
    Set<String> seen = new HashSet<>();
    for (String key : columns()) {
      if (!seen.add(key)) {
        throw new FileFault(
            (grid.names().isPresent() ? "it" : "line " + frame.header().line())
                + " has two columns named "
                + key);
      }
    }
  }

  private String keyOf(String name) {
    return required.stream().filter(k -> Labels.same(name, k)).findFirst().orElse(Labels.key(name));
  }

  @Override
  public boolean hasNext() {
    try {
      while (ready.isEmpty() && rows.next(cells)) {
        if (cells.line() > frame.header().line()) {
          take();
        }
      }
      return !ready.isEmpty();
    } catch (IOException e) {
      throw FileFault.naming(file, e);
    }
  }

  @Override
  public TableRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  /** Holds back what may be a footer until a full row shows that the table goes on. */
  private void take() throws FileFault {
    Optional<List<String>> names = grid.names();
    if (names.isPresent() && names.get().size() > header.size()) {
      useHeader(names.get());
    }
    TextRow text = TextRow.of(cells);
    if (text.filled() == 0 && cells.fault() == null) {
      afterGap = true;
      return;
    }
    TableFrame.Role role =
        names.isPresent() || text.filled() == 0 || onlyLooksLikeComment(text)
            ? TableFrame.Role.DATA
            : frame.roleOf(text, isSentence(text), "on line " + text.line());
    if (role == TableFrame.Role.NOTHING || role == TableFrame.Role.REPEATED_HEADER) {
      return;
    }
    TableRow row = toRow(text.cells());
    if (role == TableFrame.Role.FOOTER && footer.size() < FOOTER_ROWS) {
      footer.add(row);
      return;
    }
    afterGap = false;
    ready.addAll(footer);
    footer.clear();
    ready.add(row);
  }

  /**
   * A row like "# 4 Mill Lane,A7,m7" has a key and all the table's cells, which a comment has not.
   */
  private boolean onlyLooksLikeComment(TextRow row) {
    return TableFrame.isComment(row)
        && row.filled() > 1
        && !row.cell(frame.keyColumn()).isEmpty()
        && (cells.size() >= header.size() || frame.keyColumn() > 0 || delimiter().isEmpty());
  }

  /**
   * A lone cell may be an id with nothing else, unless it has spaces, is a rule or follows a gap.
   */
  private boolean isSentence(TextRow row) {
    return row.filled() == 1
        && header.size() > 1
        && (afterGap || row.first().contains(" ") || Labels.key(row.first()).isEmpty());
  }

  private TableRow toRow(List<String> texts) {
    Map<String, String> named = new LinkedHashMap<>();
    String fault = cells.fault();
    for (int i = 0; i < Math.max(keys.size(), texts.size()); i++) {
      String text = i < texts.size() ? texts.get(i) : "";
      if (i < keys.size() && !keys.get(i).isEmpty()) {
        named.put(keys.get(i), text);
      } else if (fault == null && i > 0 && !text.isEmpty()) {
        fault = "cell " + (i + 1) + ", " + FileFault.quote(text) + ", has no column in the header";
      }
    }
    return new TableRow(
        cells.line(),
        Collections.unmodifiableMap(named),
        cells.source(),
        Optional.ofNullable(fault));
  }

  @Override
  public void close() {
    try {
      rows.close();
    } catch (IOException e) {
      throw FileFault.naming(file, e);
    }
  }
}
