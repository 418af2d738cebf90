package io.cistern.ingest;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import io.cistern.column.ColumnType;
import io.cistern.internal.text.Json;
import io.cistern.table.TableOptions;
import io.cistern.table.TimeStyle;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a file of readings. Whatever is empty is found from the file, or asked
 * for if the file leaves a doubt. Start from {@link #builder}.
 *
 * @param sensor the sensor of a file that has only one
 * @param fallbackSensor the sensor if neither the file nor another option names one
 * @param wide the name under which values are stored, if each column is a sensor
 * @param channelColumns the columns that say what a row's value is, if it has a row for each
 * @param keepLast whether rows that differ at one instant are corrections, however many they are
 * @param timeColumns the time's column, or those of its parts from the date to the second
 * @param dateOrder {@link TimeStyle#DMY}, {@link TimeStyle#MDY} or {@link TimeStyle#YMD}
 * @param precision the unit of times that count from 1970
 * @param columnNames names for the columns, in place of the header's
 * @param types {@link ColumnType#STRING} or {@link ColumnType#DOUBLE}, by column name
 * @param previewRows how many of the first rows the result shows
 * @param threads how many threads parse; unless it is one, a few more write
 * @param scratch the folder for the temporary file of parsed rows
 */
public record ImportOptions(
    TableOptions table,
    Optional<String> sensor,
    Optional<String> fallbackSensor,
    Optional<String> sensorColumn,
    Optional<String> wide,
    List<String> channelColumns,
    boolean keepLast,
    List<String> timeColumns,
    Optional<ZoneId> zone,
    Optional<TimeStyle> dateOrder,
    Optional<TimeUnit> precision,
    Optional<Character> decimalMark,
    List<String> columnNames,
    Map<String, ColumnType> types,
    int previewRows,
    int threads,
    Path scratch) {
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the options as text, for a task of a job. */
  public String toJson() {
    return mapper().valueToTree(this).toString();
  }

  public static ImportOptions fromJson(String json) throws IOException {
    return mapper().readValue(json, ImportOptions.class);
  }

  private static ObjectMapper mapper() {
    return Json.MAPPER.rebuild().addModule(new Jdk8Module()).build();
  }

  /** Collects options. Null leaves one unset. */
  public static final class Builder {
    private TableOptions table = TableOptions.DETECT;
    private @Nullable String sensor;
    private @Nullable String fallbackSensor;
    private @Nullable String sensorColumn;
    private @Nullable String wide;
    private List<String> channelColumns = List.of();
    private boolean keepLast;
    private List<String> timeColumns = List.of();
    private @Nullable ZoneId zone;
    private @Nullable TimeStyle dateOrder;
    private @Nullable TimeUnit precision;
    private @Nullable Character decimalMark;
    private List<String> columnNames = List.of();
    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private int previewRows;
    // One more than the cores, so that they stay busy while a thread waits for the disk.
    private int threads = Math.min(Runtime.getRuntime().availableProcessors(), 8) + 1;
    private Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

    private Builder() {}

    public Builder table(TableOptions value) {
      table = value;
      return this;
    }

    public Builder sensor(@Nullable String id) {
      sensor = id;
      return this;
    }

    public Builder fallbackSensor(@Nullable String id) {
      fallbackSensor = id;
      return this;
    }

    public Builder sensorColumn(@Nullable String name) {
      sensorColumn = name;
      return this;
    }

    public Builder wide(@Nullable String valueColumn) {
      wide = valueColumn;
      return this;
    }

    public Builder channelColumns(List<String> names) {
      channelColumns = List.copyOf(names);
      return this;
    }

    public Builder keepLast(boolean value) {
      keepLast = value;
      return this;
    }

    public Builder timeColumns(List<String> names) {
      timeColumns = List.copyOf(names);
      return this;
    }

    public Builder zone(@Nullable ZoneId value) {
      zone = value;
      return this;
    }

    public Builder dateOrder(@Nullable TimeStyle order) {
      dateOrder = order;
      return this;
    }

    public Builder precision(@Nullable TimeUnit unit) {
      precision = unit;
      return this;
    }

    public Builder decimalMark(@Nullable Character mark) {
      decimalMark = mark;
      return this;
    }

    public Builder columnNames(List<String> names) {
      columnNames = List.copyOf(names);
      return this;
    }

    public Builder type(String column, ColumnType type) {
      types.put(column, type);
      return this;
    }

    public Builder previewRows(int count) {
      previewRows = count;
      return this;
    }

    public Builder threads(int count) {
      threads = Math.max(1, count);
      return this;
    }

    public Builder scratch(Path folder) {
      scratch = folder;
      return this;
    }

    public ImportOptions build() {
      return new ImportOptions(
          table,
          Optional.ofNullable(sensor),
          Optional.ofNullable(fallbackSensor),
          Optional.ofNullable(sensorColumn),
          Optional.ofNullable(wide),
          channelColumns,
          keepLast,
          timeColumns,
          Optional.ofNullable(zone),
          Optional.ofNullable(dateOrder),
          Optional.ofNullable(precision),
          Optional.ofNullable(decimalMark),
          columnNames,
          Map.copyOf(types),
          previewRows,
          threads,
          scratch);
    }
  }
}
