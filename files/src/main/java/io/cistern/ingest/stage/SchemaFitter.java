package io.cistern.ingest.stage;

import io.cistern.CisternException;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Bucket;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Names;
import io.cistern.container.Schema;
import io.cistern.container.Sensors;
import io.cistern.container.SeriesWrite;
import io.cistern.ingest.Rejection;
import io.cistern.output.ValueText;
import io.cistern.table.FileFault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits a sensor's rows to its container. A column that exists keeps its name, type and unit, and a
 * value is converted to those only if nothing is lost; otherwise its row is rejected.
 */
public final class SchemaFitter {
  private final Sensors naming;
  private final Schema empty;
  private final Consumer<Rejection> rejections;
  private final Consumer<String> notes;
  private final Map<List<Column>, Schema> schemas = new HashMap<>();

  public SchemaFitter(
      Sensors naming, String timeName, Consumer<Rejection> rejections, Consumer<String> notes) {
    this.naming = naming;
    this.empty = Schema.keyed(Column.of(timeName, ColumnType.TIMESTAMP));
    this.rejections = rejections;
    this.notes = notes;
  }

  /** Returns the write for the rows that fit, if any do. */
  Optional<SeriesWrite> fitOrReject(String sensor, RowBuffer rows, @Nullable ContainerInfo stored) {
    try {
      return fit(sensor, rows, stored);
    } catch (CisternException e) {
      for (int row = 0; row < rows.size(); row++) {
        reject(sensor, rows, row, String.valueOf(e.getMessage()));
      }
      return Optional.empty();
    }
  }

  private Optional<SeriesWrite> fit(String sensor, RowBuffer rows, @Nullable ContainerInfo stored) {
    if (stored != null) {
      check(sensor, stored);
    }
    Batch readings = rows.readings();
    List<Column> given = rows.columns();
    Schema known = stored == null ? empty : stored.schema();
    Optional<List<Column>> owned = FieldColumns.alreadyOwned(given, readings, known);
    if (stored != null && owned.isPresent()) {
      boolean whole = owned.get().size() == known.size();
      return Optional.of(
          new SeriesWrite(
              whole ? stored : stored.withSchema(schemaOf(owned.get(), stored)), readings));
    }
    String name = naming.container(sensor);
    FieldColumns.Placed placed = FieldColumns.place(given, readings, known);
    readings = placed.readings();
    given = placed.columns();
    Map<String, Column> columns = new LinkedHashMap<>();
    Column key = known.column(0);
    columns.put(Names.fold(key.name()), key);
    Map<String, Vector> vectors = new LinkedHashMap<>();
    Map<Integer, String> misfits = new TreeMap<>();
    for (int i = 0; i < given.size(); i++) {
      Column column = given.get(i);
      Column target = place(column, columns, stored);
      if (target.equals(key)) {
        throw new CisternException(
            "the column "
                + FileFault.quote(column.name())
                + " has the name of the time in "
                + name);
      }
      Vector vector = readings.column(i);
      Optional<UnitChange> change = UnitChange.between(column, target);
      if (change.isPresent()) {
        notes.accept(change.get().describe());
        vector = change.get().apply(vector, misfits);
      }
      Vector earlier = vectors.get(target.name());
      boolean fits = earlier == null && vector.type() == target.type();
      vectors.put(
          target.name(),
          fits ? vector.renamed(target.name()) : convert(vector, target, earlier, misfits));
    }
    Schema schema = schemaOf(List.copyOf(columns.values()), stored);
    readings = readings.withColumns(List.copyOf(vectors.values()));
    if (!misfits.isEmpty()) {
      misfits.forEach((row, cause) -> reject(sensor, rows, row, cause));
      readings =
          readings.select(
              IntStream.range(0, rows.size()).filter(row -> !misfits.containsKey(row)).toArray());
    }
    ContainerInfo container =
        stored == null
            ? ContainerInfo.timeSeries(name, schema).withBucket(Bucket.suiting(readings))
            : stored.withSchema(schema);
    return readings.isEmpty()
        ? Optional.empty()
        : Optional.of(new SeriesWrite(container, readings));
  }

  private void check(String sensor, ContainerInfo stored) {
    String known = naming.idOf(stored.name());
    if (!known.equals(sensor)) {
      throw new CisternException(
          "the sensor "
              + FileFault.quote(sensor)
              + " differs only by case from the known sensor "
              + FileFault.quote(known));
    }
    if (stored.kind() != ContainerInfo.Kind.TIME_SERIES) {
      throw new CisternException(stored.name() + " is not a time series");
    }
  }

  /** Returns the column that takes the values, and records the owner that line protocol gave it. */
  private static Column place(
      Column column, Map<String, Column> placed, @Nullable ContainerInfo stored) {
    String folded = Names.fold(column.name());
    Column target = placed.computeIfAbsent(folded, name -> storedAs(column, stored));
    if (column.family().isEmpty() || column.family().equals(target.family())) {
      return target;
    }

    placed.put(folded, target.withFamily(column.family()));
    return target;
  }

  private static Column storedAs(Column column, @Nullable ContainerInfo stored) {
    return stored == null ? column : stored.schema().find(column.name()).orElse(column);
  }

  private Schema schemaOf(List<Column> columns, @Nullable ContainerInfo stored) {
    if (stored != null
        && stored.schema().size() + columns.size() > Schema.MAX_COLUMNS
        && stored.schema().size()
                + columns.stream().filter(c -> stored.schema().indexOf(c.name()) < 0).count()
            > Schema.MAX_COLUMNS) {
      throw new CisternException(
          stored.name() + " would pass the limit of " + Schema.MAX_COLUMNS + " columns");
    }
    if (schemas.size() > 1000) {
      schemas.clear();
    }
    return schemas.computeIfAbsent(columns, all -> new Schema(all, 1));
  }

  /** Returns the values as the target's type, over those of an earlier column of that name. */
  private static Vector convert(
      Vector source, Column target, @Nullable Vector earlier, Map<Integer, String> misfits) {
    Vector result = new Vector(target.name(), target.type());
    for (int row = 0; row < source.size(); row++) {
      Object value = source.get(row);
      if (value == null) {
        result.add(earlier == null ? null : earlier.get(row));
        continue;
      }
      String text = ValueText.of(value);
      Object converted =
          TypedText.parse(
              target.type(), value instanceof Double ? text.replaceFirst("\\.0$", "") : text);
      result.add(converted);
      if (converted == null) {
        misfits.put(
            row,
            "%s does not fit the column %s, whose type is %s"
                .formatted(
                    FileFault.quote(text),
                    FileFault.quote(target.name()),
                    ColumnIds.typeName(target.type())));
      }
    }
    return result;
  }

  private void reject(String sensor, RowBuffer rows, int row, String cause) {
    rejections.accept(rows.rejection(row, sensor, Nanos.toInstant(rows.time(row)), cause));
  }

  /**
   * Fits the settled rows of many sensors. Of new ids that differ only by case, the first is taken.
   *
   * @param stored the containers that exist, by the names that the sensors give
   */
  public List<SeriesWrite> fitAll(
      Map<String, RowBuffer> sensors, Map<String, ContainerInfo> stored) {
    Map<String, ContainerInfo> created = new HashMap<>();
    List<SeriesWrite> writes = new ArrayList<>(sensors.size());
    sensors.forEach(
        (sensor, rows) -> {
          ContainerInfo known = stored.get(naming.container(sensor));
          Optional<SeriesWrite> write =
              fitOrReject(sensor, rows, known == null ? created.get(Names.fold(sensor)) : known);
          write.ifPresent(writes::add);
          if (known == null && write.isPresent()) {
            created.put(Names.fold(sensor), write.get().container());
          }
        });
    return writes;
  }
}
