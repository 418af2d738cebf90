package io.cistern.table;

import java.util.Map;
import java.util.Optional;

/**
 * One row of a {@link TableReader}.
 *
 * @param cells every named column in the file's order, by its {@link Labels#key key}; a blank cell
 *     is an empty string
 * @param source the row as the file has it
 * @param fault why the row cannot be trusted, such as having more cells than the header
 */
public record TableRow(
    long line, Map<String, String> cells, String source, Optional<String> fault) {
  /** Returns a cell's text, unless it is blank or the file has no such column. */
  public Optional<String> get(String key) {
    return Optional.ofNullable(cells.get(key)).filter(text -> !text.isEmpty());
  }
}
