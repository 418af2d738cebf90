package io.cistern.internal.series;

import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.container.SeriesWrite;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.mapping.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks writes against the catalog, extending it as needed, and cuts them into stored rows. */
final class WritePlanner {
  private static final long FIRST_TIME = Nanos.of(Nanos.MIN);
  private static final long END_TIME = Nanos.of(Nanos.MAX);

  private final Catalog catalog;

  WritePlanner(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Creates the containers that a lookup has just missed, and returns their names. */
  Set<String> createMissed(List<SeriesWrite> writes) {
    return catalog.createUncached(Lists.transform(writes, SeriesWrite::container));
  }

  List<RowWrite> plan(List<SeriesWrite> writes) {
    List<Definition> definitions = define(writes);
    List<RowWrite> rows = new ArrayList<>(writes.size());
    for (int i = 0; i < writes.size(); i++) {
      cut(definitions.get(i), writes.get(i).readings(), rows);
    }
    return rows;
  }

  /** Adds the stored rows for readings whose columns the container has. */
  static void cut(Definition series, Batch readings, List<RowWrite> rows) {
    List<Vector> columns = new ArrayList<>(readings.columns().size());
    for (Vector column : readings.columns()) {
      columns.add(asStored(series, column, readings.size()));
    }
    cutStored(series, readings.withColumns(columns), rows);
  }

  /** Does as {@link #cut}, for readings whose columns are as they are stored. */
  static void cutStored(Definition series, Batch readings, List<RowWrite> rows) {
    Batch sorted = readings;
    if (!sorted.isRising()) {
      sorted = sorted.select(sorted.timeOrder());
    }
    for (int from = 0, to; from < sorted.size(); from = to) {
      long time = sorted.time(from);
      if (time < FIRST_TIME || time >= END_TIME) {
        throw outOfRange(series.name(), Nanos.toInstant(time));
      }
      to =
          from + 1 == sorted.size()
              ? from + 1
              : sorted.firstAtOrAfter(SeriesTable.bucketEnd(series.info().bucket(), time));
      rows.add(
          new RowWrite(series, SeriesTable.rowKey(series.info(), time), sorted.slice(from, to)));
    }
  }

  static CisternException outOfRange(String container, Instant time) {
    return new CisternException(
        "Cannot put a reading at %s into %s: times run from %s up to %s"
            .formatted(time, container, Nanos.MIN, Nanos.MAX));
  }

  private List<Definition> define(List<SeriesWrite> writes) {
    List<Optional<Definition>> known =
        catalog.findAll(Lists.transform(writes, write -> write.container().name()));
    Definition[] definitions = new Definition[writes.size()];
    List<Integer> changed = new ArrayList<>();
    List<ContainerInfo> wanted = new ArrayList<>();
    for (int i = 0; i < definitions.length; i++) {
      ContainerInfo given = writes.get(i).container();
      Optional<ContainerInfo> needed = Optional.of(given);
      if (known.get(i).isPresent()) {
        definitions[i] = known.get(i).get().requireKind(ContainerInfo.Kind.TIME_SERIES);
        needed = newColumns(given, definitions[i].schema());
      }
      if (needed.isPresent()) {
        changed.add(i);
        wanted.add(needed.get());
      }
    }
    if (!wanted.isEmpty()) {
      List<Definition> made = catalog.putAll(wanted);
      for (int i = 0; i < made.size(); i++) {
        definitions[changed.get(i)] = made.get(i).requireKind(ContainerInfo.Kind.TIME_SERIES);
      }
    }
    return List.of(definitions);
  }

  /** Keeps the types of columns that exist, since a value of another type may still fit. */
  private static Optional<ContainerInfo> newColumns(ContainerInfo given, Schema stored) {
    if (given.schema().equals(stored)) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>(given.schema().keyColumns());
    for (Column column : given.schema().valueColumns()) {
      Column known = stored.find(column.name()).orElse(null);
      if (known == null) {
        columns.add(column);
      } else if (!column.family().isEmpty() && !column.family().equals(known.family())) {
        columns.add(known.withFamily(column.family()));
      }
    }
    return columns.size() == 1
        ? Optional.empty()
        : Optional.of(given.withSchema(new Schema(columns, 1)));
  }

  private static Vector asStored(Definition series, Vector values, int rows) {
    int index = series.schema().require(values.name());
    if (index == 0) {
      throw new CisternException(cannotPut(values, series) + "that is the name of its time");
    }
    if (values.size() != rows) {
      throw new CisternException(
          cannotPut(values, series) + values.size() + " values for " + rows + " times");
    }
    Column column = series.schema().column(index);
    String storedName = series.storedNames().get(index);
    if (column.type() == values.type()) {
      return values.name().equals(storedName) ? values : values.renamed(storedName);
    }
    Vector converted = new Vector(storedName, column.type());
    for (int row = 0; row < rows; row++) {
      converted.add(Values.check(series.name(), column, narrowed(values.get(row), column.type())));
    }
    return converted;
  }

  private static String cannotPut(Vector values, Definition series) {
    return "Cannot put the column '" + values.name() + "' into " + series.name() + ": ";
  }

  /** Numbers in files are doubles, and fit a narrower column if they read the same there. */
  private static @Nullable Object narrowed(@Nullable Object value, ColumnType type) {
    if (!(value instanceof Double number) || !type.isNumeric()) {
      return value;
    }
    if (type == ColumnType.FLOAT) {
      Float single = number.floatValue();
      return number.equals(Double.valueOf(single.toString())) ? single : value;
    }
    return number == Math.rint(number) && Math.abs(number) <= 0x1p53
        ? (Object) number.longValue()
        : value;
  }
}
