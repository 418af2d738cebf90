package io.cistern.ingest.stage;

import com.google.common.base.Ascii;
import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Numbers the columns that an import meets. A name has one number for each type. Thread-safe. */
public final class ColumnIds {
  /** The most columns in a file, over all its sensors. */
  public static final int LIMIT = 100_000;

  private final Map<Column, Integer> ids = new HashMap<>();
  private final List<Column> columns = new ArrayList<>();

  public synchronized int idOf(Column column) {
    Integer known = ids.get(column);
    if (known != null) {
      return known;
    }
    if (columns.size() == LIMIT) {
      throw new CisternException("Cannot have more than " + LIMIT + " columns in one import");
    }
    ids.put(column, columns.size());
    columns.add(column);
    return columns.size() - 1;
  }

  public synchronized int count() {
    return columns.size();
  }

  public synchronized List<Column> all() {
    return List.copyOf(columns);
  }

  /** Returns columns in words, each with its type and unit. */
  public static String describe(List<Column> columns) {
    String shown =
        columns.stream()
            .limit(60)
            .map(
                c ->
                    c.name()
                        + " ("
                        + typeName(c.type())
                        + (c.unit().isEmpty() ? "" : ", " + c.unit())
                        + ")")
            .collect(Collectors.joining(", "));
    return columns.size() > 60 ? shown + " and " + (columns.size() - 60) + " more" : shown;
  }

  public static String typeName(ColumnType type) {
    return switch (type) {
      case DOUBLE -> "number";
      case STRING -> "text";
      default -> Ascii.toLowerCase(type.name()).replace('_', ' ');
    };
  }
}
