package io.cistern.ingest.columns;

import io.cistern.CisternException;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.stage.ColumnIds;
import io.cistern.table.Cells;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which readings a row holds, and the column that each cell goes to. Use it from one thread.
 */
final class RowReadings {
  private static final String VALUE = "value";

  /** One reading of a row. It stands {@code later} seconds after the row's time. */
  static final class Reading {
    final int later;
    final CellParser[] cells;

    Reading(int later, Stream<CellParser> cells) {
      this.later = later;
      this.cells = cells.toArray(CellParser[]::new);
    }
  }

  private final ColumnLayout layout;
  private final RowShape shape;
  private final ImportOptions options;
  private final ColumnIds ids;
  private final Consumer<String> rounded;
  private final int main;
  private final Map<List<String>, List<Reading>> byChannel = new HashMap<>();
  private final @Nullable List<Reading> ofEveryRow;

  RowReadings(ColumnLayout layout, ImportOptions options, ColumnIds ids, Consumer<String> rounded) {
    this.layout = layout;
    this.shape = layout.shape();
    this.options = options;
    this.ids = ids;
    this.rounded = rounded;
    boolean plain = shape.channels().isEmpty() && shape.unit() < 0;
    this.main = plain ? -1 : mainCell(layout.values());
    this.ofEveryRow = plain ? build("", "") : null;
  }

  /** Returns the cell that a channel's name and unit are about, or -1 if several could be. */
  private static int mainCell(List<ColumnLayout.Value> values) {
    List<ColumnLayout.Value> numbers =
        values.stream()
            .filter(value -> value.column().type().isNumeric() && !value.blank())
            .toList();
    return Stream.<Predicate<String>>of(
            name -> true, name -> Labels.same(name, VALUE), ColumnNames::isMeasure)
        .map(test -> numbers.stream().filter(value -> test.test(value.column().name())).toList())
        .filter(found -> found.size() == 1)
        .mapToInt(found -> found.get(0).cell())
        .findFirst()
        .orElse(-1);
  }

  /** Returns a row's readings, which are none if it does not name its channel. */
  List<Reading> of(Cells row) throws FileFault {
    if (ofEveryRow != null) {
      return ofEveryRow;
    }
    String channel =
        shape.channels().stream()
            .map(cell -> Labels.clean(row.plainText(cell)))
            .filter(name -> !name.isEmpty())
            .collect(Collectors.joining("_"));
    if (channel.isEmpty() && !shape.channels().isEmpty()) {
      return List.of();
    }
    List<String> key = List.of(channel, shape.unit() < 0 ? "" : row.text(shape.unit()));
    if (byChannel.size() >= Schema.MAX_COLUMNS) {
      throw new FileFault("it has more than the limit of " + Schema.MAX_COLUMNS + " channels");
    }
    try {
      return byChannel.computeIfAbsent(key, absent -> build(channel, key.get(1)));
    } catch (CisternException e) {
      throw new FileFault(
          "the channel " + FileFault.quote(channel) + " cannot be a column: " + e.getMessage(), e);
    }
  }

  private List<Reading> build(String channel, String unit) {
    if (shape.intervals().isEmpty()) {
      return List.of(
          new Reading(0, layout.values().stream().map(value -> parser(value, channel, unit))));
    }
    List<CellParser> others =
        layout.values().stream()
            .filter(value -> !isInterval(value))
            .map(value -> parser(value, channel, unit))
            .toList();
    return layout.values().stream()
        .filter(this::isInterval)
        .map(
            value ->
                new Reading(
                    shape.intervals().getOrDefault(value.cell(), 0),
                    Stream.concat(Stream.of(parser(value, channel, unit)), others.stream())))
        .toList();
  }

  private boolean isInterval(ColumnLayout.Value value) {
    return shape.intervals().containsKey(value.cell());
  }

  /** The main value takes its channel's name, and the others follow it, as in Forward_quality. */
  private CellParser parser(ColumnLayout.Value value, String channel, String unit) {
    Column column = value.column();
    boolean isMain = shape.intervals().isEmpty() ? value.cell() == main : isInterval(value);
    String name = options.wide().orElse(isInterval(value) ? VALUE : column.name());
    if (!channel.isEmpty()) {
      name = isMain ? channel : channel + "_" + (ColumnNames.isQuality(name) ? "quality" : name);
    }
    boolean takesUnit =
        isMain
            || (main < 0
                && column.type().isNumeric()
                && ColumnNames.isMeasure(column.name())
                && column.unit().isEmpty());
    Column stored =
        column.withName(name).withUnit(takesUnit && !unit.isEmpty() ? unit : column.unit());
    return new CellParser(value, ids.idOf(stored), layout, rounded);
  }
}
