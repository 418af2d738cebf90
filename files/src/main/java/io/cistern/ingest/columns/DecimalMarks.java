package io.cistern.ingest.columns;

import io.cistern.table.FileFault;
import io.cistern.table.TimeEvidence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The {@link ColumnEvidence} of a file's columns, and the decimal mark that follows for each. */
public final class DecimalMarks {
  private final List<ColumnEvidence> columns = new ArrayList<>();
  private final Optional<Character> given;
  private final boolean semicolons;
  private final boolean commas;
  private final TimeEvidence times;

  public DecimalMarks(
      Optional<Character> given, Optional<Character> delimiter, TimeEvidence times) {
    this.given = given;
    this.semicolons = delimiter.equals(Optional.of(';'));
    this.commas = delimiter.equals(Optional.of(','));
    this.times = times;
  }

  public ColumnEvidence column(int index) {
    while (columns.size() <= index) {
      columns.add(new ColumnEvidence());
    }
    return columns.get(index);
  }

  /** Returns whether some column of numbers could still have either mark. */
  boolean isOpen() {
    return columns.stream().anyMatch(column -> column.isNumbers() && find(column).isEmpty());
  }

  /** Returns whether a column's mark rests on more than the lack of any. */
  boolean isKnown(int index) {
    return given.isPresent() || column(index).lean() != 0 || !column(index).eitherWay().isEmpty();
  }

  /** Returns the mark of a column of numbers, or fails if the file leaves a doubt. */
  public char require(int index, String name) throws FileFault {
    return find(column(index))
        .orElseThrow(
            () ->
                new FileFault(
                    "numbers like %s in the column %s could have a decimal mark or a thousands mark: pass [option decimal] comma or [option decimal] point"
                        .formatted(
                            FileFault.quote(column(index).eitherWay()), FileFault.quote(name))));
  }

  /** Takes the mark from the user, the column, the other columns, or the file's style. */
  private Optional<Character> find(ColumnEvidence column) {
    if (given.isPresent()) {
      return given;
    }
    long lean =
        column.lean() != 0
            ? column.lean()
            : columns.stream()
                .filter(ColumnEvidence::isNumbers)
                .mapToLong(ColumnEvidence::lean)
                .sum();
    if (lean != 0) {
      return Optional.of(lean > 0 ? '.' : ',');
    }
    String doubt = column.eitherWay();
    if (doubt.isEmpty() || (doubt.contains(".") && !semicolons && (commas || !times.isDotted()))) {
      return Optional.of('.');
    }
    return doubt.contains(",") && semicolons && times.isDotted()
        ? Optional.of(',')
        : Optional.empty();
  }
}
