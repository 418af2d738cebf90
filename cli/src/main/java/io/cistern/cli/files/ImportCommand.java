package io.cistern.cli.files;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Booleans;
import io.cistern.cli.frame.Progress;
import io.cistern.column.ColumnType;
import io.cistern.container.Store;
import io.cistern.ingest.Destination;
import io.cistern.ingest.ImportListener;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.readings.Importer;
import io.cistern.job.HadoopInput;
import io.cistern.job.bulk.BulkFile;
import io.cistern.job.bulk.BulkImport;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code cistern import}. */
@Command(
    name = "import",
    description = "Import readings from files into a time series for each sensor.")
public final class ImportCommand extends FileCommand {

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
      names = "--channel-column",
      paramLabel = "NAME",
      description =
          "A column that says what each row measures. Each of its values becomes a column.")
  private List<String> channelColumns = new ArrayList<>();

  @Option(
      names = "--keep-last",
      description = "Of a sensor's rows at one instant, later ones correct earlier ones.")
  private boolean keepLast;

  @Option(
      names = "--time-column",
      paramLabel = "NAME",
      description = "The time's column. Repeat it for a date and a time of day, or for each part.")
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
      names = "--bulk",
      description = "Load all the files at once through HFiles, as MapReduce jobs.")
  private boolean bulk;

  private @Nullable BulkImport loaded;
  private int reported;

  @Override
  Closeable prepare(InputFiles inputs) throws InterruptedException {
    if (!bulk || files.dryRun) {
      return super.prepare(inputs);
    }
    if (replace) {
      throw wrongCall("Cannot use both --bulk and --replace: a bulk load undoes no correction");
    }
    List<BulkFile> all = new ArrayList<>();
    for (InputFiles.Entry file : inputs.entries()) {
      if (file.local().isEmpty() && !(file.input() instanceof HadoopInput)) {
        throw wrongCall("Cannot use --bulk on " + file.input().name() + ": save it as a file");
      }
      all.add(new BulkFile(file.input().location(), options(file, inputs.isMany())));
    }
    Store store = store();
    try (Progress bar = progress("Loading")) {
      loaded = BulkImport.run(store, all, bar::setShare);
      return loaded;
    }
  }

  @Override
  ImportResult importFile(
      InputFiles.Entry file, boolean oneOfMany, Optional<Store> store, ImportListener listener) {
    if (loaded != null) {
      return loaded.result(reported++, listener::rejected);
    }
    ImportOptions options = options(file, oneOfMany);
    return store.isPresent()
        ? Importer.run(file.input(), options, store.get(), replace, listener)
        : Importer.run(file.input(), options, Destination.NOWHERE, listener);
  }

  private ImportOptions options(InputFiles.Entry file, boolean oneOfMany) {
    if (Booleans.countTrue(sensor != null, sensorColumn != null, sensorFromName, wide) > 1) {
      throw wrongCall(
          "Cannot use more than one of --sensor, --sensor-column, --sensor-from-name and --wide");
    }
    if (timeColumns.size() > 6) {
      throw wrongCall("Cannot use --time-column more than six times: a time has no more parts");
    }
    if (wide && !channelColumns.isEmpty()) {
      throw wrongCall("Cannot use both --wide and --channel-column");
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
        commonOptions()
            .sensor(sensorFromName ? file.stem() : sensor)
            .fallbackSensor(oneOfMany ? file.stem() : null)
            .sensorColumn(sensorColumn)
            .wide(wide ? valueColumn : null)
            .channelColumns(channelColumns)
            .keepLast(keepLast)
            .timeColumns(timeColumns)
            .precision(files.choose("--precision", precision, units))
            .columnNames(columns);

    textColumns.forEach(column -> options.type(column, ColumnType.STRING));
    numberColumns.forEach(column -> options.type(column, ColumnType.DOUBLE));
    return options.build();
  }
}
