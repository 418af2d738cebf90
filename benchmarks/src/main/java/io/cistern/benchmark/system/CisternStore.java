package io.cistern.benchmark.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.cli.Main;
import io.cistern.cli.frame.Console;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.SeriesWrite;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.hbase.Cistern;
import io.cistern.table.TableReader;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Cistern, with its default settings, in a namespace of the shared cluster. Imports and bill runs
 * go through the command line's own entry point, so each opens the store anew.
 */
public final class CisternStore implements Contender {
  private static final String PREFIX = "READING_";

  private final Tables tables = new Tables();
  private final String namespace;
  private final Path conf;
  private final Workload workload;
  private final Map<String, ContainerInfo> containers = new HashMap<>();
  private @Nullable Store store;

  public CisternStore(String name, Path conf, Workload workload) throws IOException {
    this.namespace = "cistern_" + name;
    this.conf = conf;
    this.workload = workload;
  }

  public Store store() {
    if (store == null) {
      store = Cistern.builder().conf(conf).namespace(namespace).open();
    }
    return store;
  }

  /** Runs a command, which must end with nothing rejected or held, and returns its results. */
  public String run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    run(out, arguments);
    return out.toString(UTF_8);
  }

  /** Runs a command, which must end with nothing rejected or held. */
  public void run(OutputStream out, String... arguments) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] all =
        ObjectArrays.concat(
            arguments,
            new String[] {"--conf", conf.toString(), "--namespace", namespace},
            String.class);
    int status =
        Main.run(new Console(InputStream.nullInputStream(), out, err, Map.of(), false), all);
    Preconditions.checkState(
        status == 0, "%s ended with %s: %s", List.of(arguments), status, err.toString(UTF_8));
  }

  @Override
  public boolean fedFromMemory() {
    return false;
  }

  @Override
  public void reset(List<String> sensors) throws IOException {
    closeStore();
    for (TableName table : ownTables()) {
      tables.drop(table);
    }
    store();
  }

  @Override
  public void load(Workload input) throws IOException {
    run("import", input.files().readings().toString());
  }

  /** Writes a town's readings through the API, a meter at a time, without a file. */
  public void write(Town town) {
    int together = Math.max(1, 500_000 / town.slots());
    Lists.partition(IntStream.range(0, town.meters()).boxed().toList(), together).parallelStream()
        .map(meters -> meters.stream().map(i -> Town.write(i, town.readings(i))).toList())
        .forEach(store()::write);
  }

  @Override
  public void feed(List<Meter> meters, int position) {
    List<SeriesWrite> writes = new ArrayList<>(meters.size());
    for (Meter meter : meters) {
      Batch reading = new Batch();
      reading.addColumn("liters", ColumnType.DOUBLE).addDouble(meter.liters()[position]);
      reading.addColumn("psi", ColumnType.DOUBLE).addDouble(meter.psi()[position]);
      reading.addTime(meter.seconds()[position] * Nanos.PER_SECOND);
      ContainerInfo container =
          containers.computeIfAbsent(
              meter.id(), id -> ContainerInfo.timeSeries(PREFIX + id, Town.SCHEMA));
      writes.add(new SeriesWrite(container, reading));
    }
    store().write(writes);
  }

  @Override
  public void compact() throws Exception {
    for (TableName table : ownTables()) {
      tables.compact(table);
    }
  }

  /** Counts the readings and the catalog. Accounts and bills have no like in the peers. */
  @Override
  public long bytesOnDisk() throws IOException {
    return seriesBytes() + tables.bytes(TableName.valueOf(namespace, "catalog"));
  }

  public long seriesBytes() throws IOException {
    return tables.bytes(TableName.valueOf(namespace, "series"));
  }

  @Override
  public void evict() throws IOException, InterruptedException {
    for (TableName table : ownTables()) {
      tables.evict(table);
    }
  }

  /** Leaves accounts and a tariff but no bills, since billing a period again stores nothing. */
  @Override
  public void prepareTotals() throws IOException {
    closeStore();
    TableName collections = TableName.valueOf(namespace, "collections");
    if (tables.admin().tableExists(collections)) {
      tables.admin().disableTable(collections);
      tables.admin().truncateTable(collections, false);
    }
    for (ContainerInfo container : store().containers().list("").toList()) {
      if (!container.name().startsWith(PREFIX)) {
        store().containers().drop(container.name());
      }
    }
    TownFiles files = workload.filesButReadings();
    run("accounts", "import", files.accounts().toString());
    run("tariff", "add", TownFiles.TARIFF_NAME, files.tariff().toString());
  }

  @Override
  public List<Double> totals() throws IOException {
    Town town = workload.town();
    Path bills = conf.resolveSibling("tmp").resolve("bills.csv");
    try (OutputStream out = Files.newOutputStream(bills)) {
      run(
          out,
          "bill",
          // A run writes no Avro file that exists already.
          "--out=bills/" + UUID.randomUUID(),
          "--period",
          YearMonth.from(town.firstDay()).toString(),
          "--zone",
          "UTC",
          "--format",
          "csv");
    }
    List<Double> liters = new ArrayList<>();
    try (TableReader table = TableReader.open(bills, "status", "liters")) {
      table.forEach(
          bill -> {
            Preconditions.checkState(bill.get("status").equals(Optional.of("billed")), bill);
            liters.add(Double.valueOf(bill.get("liters").orElseThrow()));
          });
    }
    return liters;
  }

  @Override
  public double read(String sensor) {
    double liters = 0;
    try (Cursor<Batch> batches =
        series(sensor)
            .batches(workload.town().range(), List.of("liters", "psi"), Order.ASCENDING)) {
      while (batches.hasNext()) {
        Vector column = batches.next().column(0);
        for (int row = 0; row < column.size(); row++) {
          liters += column.getDouble(row);
        }
      }
    }
    return liters;
  }

  /** Counts the readings of every meter. */
  public long count() {
    String answer = run("query", "SELECT COUNT(*) FROM READING_*", "--format=csv");
    return Long.parseLong(answer.lines().toList().get(1));
  }

  public TimeSeries<Row> series(String sensor) {
    return store().timeSeries(PREFIX + sensor);
  }

  private List<TableName> ownTables() throws IOException {
    return Stream.of(tables.admin().listTableNames())
        .filter(table -> table.getNamespaceAsString().equals(namespace))
        .toList();
  }

  private void closeStore() {
    if (store != null) {
      store.close();
      store = null;
    }
  }

  @Override
  public void close() throws IOException {
    closeStore();
    tables.close();
  }
}
