package io.cistern.table;

import io.cistern.container.Column;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A file that has been recognised as rows of cells. */
public interface Grid {
  /** Returns the format in words, such as "delimited text (semicolon, UTF-8)". */
  String format();

  /** Returns what the user should know about how the file is read, in sentences. */
  default List<String> notes() {
    return List.of();
  }

  /** Reads the rows from the start. */
  RowReader rows() throws IOException;

  /** Returns how the file's text splits into rows, if its blocks can be read independently. */
  default Optional<LineSyntax> syntax() {
    return Optional.empty();
  }

  /**
   * Returns the column names of a format that has no header row, as far as rows have been read. It
   * is empty if the names are to be found among the rows.
   */
  default Optional<List<String>> names() {
    return Optional.empty();
  }

  /** Returns whether a column named like "unit" states the unit of the values beside it. */
  default boolean hasUnitColumn() {
    return false;
  }

  /** Returns a column's type and unit, if the format declares them. */
  default Optional<Column> declared(int column) {
    return Optional.empty();
  }
}
