package io.cistern.cli.ingest;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Booleans;
import io.cistern.cli.Progress;
import io.cistern.column.ColumnType;
import io.cistern.container.Store;
import io.cistern.ingest.Destination;
import io.cistern.ingest.ImportListener;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.Importer;
import io.cistern.ingest.Rejection;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import io.cistern.output.TerminalText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code cistern import}. */
@Command(
    name = "import",
    description = "Import readings from files into a time series for each sensor.")
final class ImportCommand extends FileCommand {
  private static final int PROGRESS_STEPS = 1000;

  @Option(
      names = "--sensor",
      paramLabel = "ID",
      description = "The sensor of a file that has only one.")
  private @Nullable String sensor;

  @Option(
      names = "--sensor-column",
      paramLabel = "NAME",
      description = "The column, or the tag, that names the sensor.")
  private @Nullable String sensorColumn;

  @Option(names = "--sensor-from-name", description = "Name the sensor after its file.")
  private boolean sensorFromName;

  @Option(names = "--wide", description = "Each column is a sensor.")
  private boolean wide;

  @Option(
      names = "--value-column",
      paramLabel = "NAME",
      description = "What --wide calls the values. Default: value.")
  private String valueColumn = "value";

  @Option(
      names = "--time-column",
      paramLabel = "NAME",
      description = "The time's column. Give it twice for a date and a time of day.")
  private List<String> timeColumns = new ArrayList<>();

  @Option(
      names = "--precision",
      paramLabel = "s|ms|us|ns",
      description = "The unit of times that count from 1970. Default: by their size.")
  private @Nullable String precision;

  @Option(
      names = "--columns",
      paramLabel = "NAME",
      split = ",",
      description = "Names for the columns, in place of a header.")
  private List<String> columns = new ArrayList<>();

  @Option(names = "--text-column", paramLabel = "NAME", description = "Keep this column as text.")
  private List<String> textColumns = new ArrayList<>();

  @Option(
      names = "--number-column",
      paramLabel = "NAME",
      description = "Read this column as numbers.")
  private List<String> numberColumns = new ArrayList<>();

  @Option(
      names = "--replace",
      description = "Make the file's values current, even those that were corrected since.")
  private boolean replace;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "How many rows --dry-run shows. Default: 10.")
  private int rows = 10;

  @Override
  List<String> summaryColumns() {
    return List.of("file", "sensors", "read", "stored", "repeated", "rejected");
  }

  @Override
  List<Object> importFile(
      InputFiles.Entry file, boolean oneOfMany, Consumer<Rejection> rejections) {
    ImportOptions options = options(file, oneOfMany);
    Optional<Store> store = files.dryRun ? Optional.empty() : Optional.of(store());
    ImportResult result;
    try (Progress bar = progress(file.fileName(), PROGRESS_STEPS)) {
      ImportListener listener =
          new ImportListener() {
            @Override
            public void rejected(Rejection rejection) {
              rejections.accept(rejection);
            }

            @Override
            public void progress(double share) {
              bar.set(Math.round(share * PROGRESS_STEPS));
            }
          };
      result =
          store.isPresent()
              ? Importer.run(file.input(), options, store.get(), replace, listener)
              : Importer.run(file.input(), options, Destination.NOWHERE, listener);
    }
    if (files.dryRun) {
      show(file.input().name(), result);
    }
    result.notes().forEach(note -> say(file.input().name() + ": " + note));
    return List.of(
        file.input().name(),
        result.sensors(),
        result.read(),
        result.stored(),
        result.repeated(),
        result.rejected());
  }

  private ImportOptions options(InputFiles.Entry file, boolean oneOfMany) {
    if (Booleans.countTrue(sensor != null, sensorColumn != null, sensorFromName, wide) > 1) {
      throw wrongCall(
          "Cannot use more than one of --sensor, --sensor-column, --sensor-from-name and --wide");
    }
    if (timeColumns.size() > 2) {
      throw wrongCall(
          "Cannot use --time-column more than twice: name the date's column and the time of day's");
    }
    Map<String, TimeUnit> units =
        ImmutableMap.of(
            "s",
            TimeUnit.SECONDS,
            "ms",
            TimeUnit.MILLISECONDS,
            "us",
            TimeUnit.MICROSECONDS,
            "ns",
            TimeUnit.NANOSECONDS);
    ImportOptions.Builder options =
        ImportOptions.builder()
            .table(files.table())
            .sensor(sensorFromName ? file.stem() : sensor)
            .fallbackSensor(oneOfMany ? file.stem() : null)
            .sensorColumn(sensorColumn)
            .wide(wide ? valueColumn : null)
            .timeColumns(timeColumns)
            .zone(optionalZone().orElse(null))
            .dateOrder(files.dateOrder())
            .precision(files.choose("--precision", precision, units))
            .decimalMark(files.decimalMark())
            .columnNames(columns)
            .previewRows(files.dryRun ? rows : 0)
            .scratch(files.scratch);
    textColumns.forEach(column -> options.type(column, ColumnType.STRING));
    numberColumns.forEach(column -> options.type(column, ColumnType.DOUBLE));
    return options.build();
  }

  /** Prints a dry run. Where the rows are for a program, the rest goes to standard error. */
  private void show(String file, ImportResult result) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("file", file);
    facts.putAll(result.understanding());
    facts.put(
        "rows",
        "%s read, %s rejected; %s readings of %s sensors, not stored in a dry run"
            .formatted(
                result.read(),
                result.rejected(),
                result.stored() + result.repeated(),
                result.sensors()));
    Consumer<String> print =
        format() == Format.TABLE ? line -> out().println(TerminalText.oneLine(line)) : this::say;
    facts.forEach((label, value) -> print.accept(Strings.padEnd(label + ":", 14, ' ') + value));
    print.accept("");
    List<String> names =
        result.firstRows().stream()
            .flatMap(row -> row.values().keySet().stream())
            .distinct()
            .toList();
    try (RecordWriter table =
        records(Stream.concat(Stream.of("sensor", "time"), names.stream()).toList())) {
      for (ImportResult.Reading row : result.firstRows()) {
        List<@Nullable Object> values = new ArrayList<>(List.of(row.sensor(), row.time()));
        names.forEach(name -> values.add(row.values().get(name)));
        table.write(values);
      }
    }
  }
}
