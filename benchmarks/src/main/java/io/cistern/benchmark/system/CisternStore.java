package io.cistern.benchmark.system;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Doubles;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.Standing;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.SeriesWrite;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.hbase.Compaction;
import io.cistern.hbase.HBaseStorage;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.table.TableReader;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Cistern with its default settings: an embedded store, or a namespace of the shared cluster.
 * Imports and bill runs are whole commands, and queries go to {@code cistern serve}. {@code cistern
 * start} is run when the store is first needed, and {@code stop} on closing.
 */
public final class CisternStore implements Contender, Queryable, Receiver {
  private static final String PREFIX = "READING_";
  private static final String BILLS_PREFIX = "BILL";
  private static final String QUERY = "/api/query?format=csv&q";

  private final CisternCommand command;
  private final Workload workload;
  private final Map<String, ContainerInfo> containers = new HashMap<>();
  private boolean started;
  private @Nullable Endpoint server;
  private @Nullable Store store;
  private @Nullable Tables tables;

  public CisternStore(CisternCommand command, Workload workload) {
    this.command = command;
    this.workload = workload;
  }

  /** Returns the command, without starting the store. */
  public CisternCommand command() {
    return command;
  }

  public Store store() {
    if (store == null) {
      start();
      store = command.builder().open();
    }
    return store;
  }

  /** Runs a command, which must end with nothing rejected or held, and returns its results. */
  public Path run(String... arguments) throws IOException, InterruptedException {
    start();
    return command.run(arguments);
  }

  /** Stops the warm processes and an embedded store, and starts them again. */
  public void restart() throws IOException {
    stop();
    start();
  }

  /** Ends the server, the connections, the warm processes and an embedded store. */
  public void stop() throws IOException {
    closeStore();
    if (tables != null) {
      tables.close();
      tables = null;
    }
    if (server != null) {
      server.close();
      server = null;
    }
    if (started) {
      control("stop");
      started = false;
    }
  }

  @Override
  public boolean fedFromMemory() {
    return false;
  }

  @Override
  public void reset(List<String> sensors) throws IOException {
    List<TableName> old = new ArrayList<>(ownTables());
    // A warm process that finds no catalog makes every table anew, so that one goes last.
    old.sort(Comparator.comparing(table -> table.getQualifierAsString().equals("catalog")));
    closeStore();
    for (TableName table : old) {
      tables().drop(table);
    }
    store();
  }

  @Override
  public void load(Workload input) throws IOException, InterruptedException {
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
      tables().compact(table);
    }
  }

  /** Counts the readings and the catalog. Accounts and bills have no like in the peers. */
  @Override
  public long bytesOnDisk() throws IOException {
    return bytes("series") + bytes("catalog");
  }

  @Override
  public void evict() throws IOException, InterruptedException {
    for (TableName table : ownTables()) {
      tables().evict(table);
    }
  }

  /** Leaves accounts and a tariff but no bills, since billing a period again stores nothing. */
  @Override
  public void prepareTotals() throws IOException, InterruptedException {
    if (store().containers().find("ACCOUNTS").isEmpty()) {
      TownFiles files = workload.filesButReadings();
      run("accounts", "import", files.accounts().toString());
      run("tariff", "add", TownFiles.TARIFF_NAME, files.tariff().toString());
    }
    for (ContainerInfo container : store().containers().list(BILLS_PREFIX).toList()) {
      store().containers().drop(container.name());
    }
    // Otherwise each run would step over the deleted bills of all before it.
    Compaction.run(tables().admin(), TableName.valueOf(command.namespace(), "collections"));
    Preconditions.checkState(!hasBills(), "Earlier bills are still there");
  }

  public boolean hasBills() {
    return !new Bills(store()).periods().isEmpty();
  }

  /** Bills the month. Reading the answer also checks that every bill was stored. */
  @Override
  public Answer totals() throws IOException, InterruptedException {
    Path list =
        run(
            "bill",
            // A run writes no Avro file that exists already.
            "--out=" + command.scratch().resolve("bills-" + UUID.randomUUID()),
            "--period=" + YearMonth.from(workload.town().firstDay()),
            "--zone=UTC",
            "--format=csv");
    return () -> {
      Bills bills = new Bills(store());
      Workload.check(
          "The count of stored bills",
          workload.town().meters(),
          Standing.of(bills, bills.periods().get(0)).billed());
      List<Double> liters = new ArrayList<>();
      try (TableReader table = TableReader.open(list, "liters")) {
        table.forEach(bill -> liters.add(Double.valueOf(bill.get("liters").orElseThrow())));
      }
      return Doubles.toArray(liters);
    };
  }

  /** An embedded store then runs in the server's process, as it does unless it was started. */
  @Override
  public void prepareQueries() throws IOException, InterruptedException {
    stop();
    server = command.serve();
  }

  @Override
  public Answer ask(Question question) throws IOException {
    return Answer.ofCsv(requireNonNull(server).query(QUERY, question.tql));
  }

  /** Gets a path from the server that {@link #prepareQueries} started. */
  public void get(String path) throws IOException {
    Preconditions.checkState(requireNonNull(server).call(path, new byte[0]).length > 0, path);
  }

  @Override
  public Endpoint listen() throws IOException, InterruptedException {
    if (command.embedded()) {
      MoreFiles.deleteDirectoryContents(
          Files.createDirectories(command.folder()), RecursiveDeleteOption.ALLOW_INSECURE);
    } else {
      reset(List.of());
    }
    prepareQueries();
    return requireNonNull(server);
  }

  /** Packs what the server's own packing has not reached yet, and compacts it. */
  @Override
  public void catchUp() throws IOException, InterruptedException {
    run("pack");
  }

  @Override
  public Answer countAndSum() throws IOException {
    String query = "SELECT 'all' AS meters, COUNT(*), SUM(liters) FROM READING_*";
    return Answer.ofCsv(requireNonNull(server).query(QUERY, query));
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
  public long count() throws IOException, InterruptedException {
    Path answer = run("query", "SELECT COUNT(*) FROM READING_*", "--format=csv");
    return Long.parseLong(Files.readAllLines(answer).get(1));
  }

  public TimeSeries<Row> series(String sensor) {
    return store().timeSeries(PREFIX + sensor);
  }

  private void start() {
    if (!started && server == null) {
      control("start");
      started = true;
    }
  }

  private void control(String verb) {
    try {
      command.run(verb);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted in " + verb, e);
    }
  }

  private Tables tables() throws IOException {
    if (tables == null) {
      tables = new Tables(store().unwrap(HBaseStorage.class).configuration());
    }
    return tables;
  }

  private long bytes(String table) throws IOException {
    TableName name = TableName.valueOf(command.namespace(), table);
    if (!command.embedded()) {
      return tables().bytes(name);
    }
    return tables()
        .bytes(
            new org.apache.hadoop.fs.Path(new DataFolder(command.folder()).hbase().toUri()), name);
  }

  private List<TableName> ownTables() throws IOException {
    return Stream.of(tables().admin().listTableNames())
        .filter(table -> table.getNamespaceAsString().equals(command.namespace()))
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
    stop();
  }
}
