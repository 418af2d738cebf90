package io.cistern.ingest.readings;

import com.google.common.collect.Iterables;
import io.cistern.column.ColumnType;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.columns.ColumnNames;
import io.cistern.ingest.stage.TypedText;
import io.cistern.table.Cells;
import io.cistern.table.FileFault;
import io.cistern.table.NumberScanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What the columns of one table of InfluxDB's annotated CSV are, by its annotations and header. */
final class AnnotatedTable {
  private static final Set<String> BOOKKEEPING = Set.of("", "result", "table", "_start", "_stop");

  private final List<String> names;
  private final Map<String, List<String>> annotations;
  private final int time;
  private final int measurement;
  private final int field;
  private final int value;
  private final List<Integer> tags = new ArrayList<>();
  private final List<Integer> fields = new ArrayList<>();

  /** Reads a header, given the rows above it by their names, such as "#datatype". */
  AnnotatedTable(List<String> names, Map<String, List<String>> annotations, ImportOptions options)
      throws FileFault {
    this.names = names;
    this.annotations = Map.copyOf(annotations);
    List<Integer> columns = IntStream.range(0, names.size()).boxed().toList();
    String timeName = options.timeColumns().stream().findFirst().orElse("_time");
    this.time =
        names.contains(timeName) || !options.timeColumns().isEmpty()
            ? ColumnNames.require(names, timeName, "[option time-column]")
            : Iterables.indexOf(
                columns,
                column ->
                    type(column).startsWith("dateTime")
                        && !BOOKKEEPING.contains(names.get(column)));
    this.measurement =
        names.contains("_measurement")
            ? names.indexOf("_measurement")
            : Iterables.indexOf(columns, column -> type(column).equals("measurement"));
    this.field = names.indexOf("_field");
    this.value = names.indexOf("_value");
    for (int column : columns) {
      if (column != time
          && column != measurement
          && column != field
          && !BOOKKEEPING.contains(names.get(column))
          && !type(column).startsWith("ignore")) {
        boolean tag =
            column != value
                && (value >= 0
                    || type(column).equals("tag")
                    || annotation("#group", column).equals("true")
                    || names.get(column).equals(options.sensorColumn().orElse("sensor")));
        (tag ? tags : fields).add(column);
      }
    }
    tags.sort(Comparator.comparing(names::get));
  }

  /** A query that fails half way ends its answer with such a table. */
  boolean isError() {
    return names.contains("error") && names.contains("reference") && time < 0;
  }

  List<String> names() {
    return names;
  }

  /** Returns the time's column, or -1. */
  int time() {
    return time;
  }

  /** Returns the columns of tags, in the order of their names. */
  List<Integer> tags() {
    return tags;
  }

  List<Integer> fields() {
    return fields;
  }

  /** Returns a cell, or its column's default. */
  String cell(Cells row, int column) {
    return row.isEmpty(column) ? annotation("#default", column) : row.text(column);
  }

  String measurement(Cells row) {
    return measurement < 0 ? "" : cell(row, measurement);
  }

  String fieldName(Cells row, int column) {
    return column == value && field >= 0 ? cell(row, field) : names.get(column);
  }

  /** Without annotations, a value has the type that it looks like. */
  ColumnType typeOf(int column, String text) {
    return switch (type(column)) {
      case "double" -> ColumnType.DOUBLE;
      case "long", "unsignedLong" -> ColumnType.LONG;
      case "boolean" -> ColumnType.BOOLEAN;
      case "", "field" ->
          NumberScanner.isNumber(text)
              ? ColumnType.DOUBLE
              : TypedText.isBoolean(text) ? ColumnType.BOOLEAN : ColumnType.STRING;
      default -> ColumnType.STRING;
    };
  }

  private String type(int column) {
    return annotation("#datatype", column);
  }

  private String annotation(String name, int column) {
    List<String> cells = annotations.getOrDefault(name, List.of());
    return column < cells.size() ? cells.get(column) : "";
  }
}
