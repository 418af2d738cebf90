package io.cistern.internal.series;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.Settings;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.SeriesChunk;
import io.cistern.container.SeriesLoader;
import io.cistern.container.SeriesRead;
import io.cistern.container.SeriesWrite;
import io.cistern.container.TimeSeries;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.catalog.Purge;
import io.cistern.internal.mapping.Binding;
import io.cistern.internal.mapping.ContainerQueries;
import io.cistern.internal.mapping.RowMapping;
import io.cistern.internal.mapping.Values;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.Tokens;
import io.cistern.segment.SegmentKey;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** Every time series of a store. Thread-safe. */
public final class SeriesStore {
  /** How many rows a second a process must write, a few readings to each, to use the journal. */
  public static final String JOURNAL_MIN_RATE = "cistern.journal.min.rate";

  /** About how many values a page of the journal holds. */
  public static final String JOURNAL_PAGE_VALUES = "cistern.journal.page.values";

  /** Shows the journal's readings in their rows. */
  private final Storage storage;

  private final Storage stored;
  private final JournalReader pages;
  private final JournalMover mover;
  private final JournalWriter journal;
  private final Catalog catalog;
  private final BulkLoads loads;
  private final WritePlanner planner;
  private final Packer packer;
  private final RowGrowth growth;
  private final SegmentCache cache = new SegmentCache();
  private final AtomicLong lastAppend = new AtomicLong(Long.MIN_VALUE);
  private final SegmentWriter writer = new SegmentWriter(SegmentKey.Origin.PUT);

  public SeriesStore(Storage stored, Catalog catalog, Settings settings) {
    JournalTable journalTable = new JournalTable(stored);
    this.pages = new JournalReader(journalTable, catalog);
    this.stored = stored;
    this.storage = new JournaledStorage(stored, pages, Long.MAX_VALUE);
    this.mover = new JournalMover(stored, journalTable, pages);
    this.journal = new JournalWriter(stored, catalog, pages, mover, writer.id(), settings);
    this.catalog = catalog;
    this.loads = new BulkLoads(storage);
    this.growth = new RowGrowth(stored, catalog);
    this.planner = new WritePlanner(catalog);
    this.packer = new Packer(stored, catalog, loads, mover);
  }

  /** Returns a handle, once the container is found and the mapping fits it. */
  public <R> TimeSeries<R> open(String name, RowMapping<R> mapping, ContainerQueries queries) {
    Definition series = definition(name);
    Binding.of(mapping.schema(), series.info());
    return new StoredSeries<>(this, series.name(), mapping, Optional.empty(), queries);
  }

  public void write(List<SeriesWrite> writes) {
    store(planner.plan(writes));
  }

  /**
   * Stores the writes together, except those whose targets the catalog has outdated.
   *
   * @return those that it stored
   */
  public List<FeedWrite> feed(List<FeedWrite> writes) {
    Object edition = catalog.edition();
    List<FeedWrite> current = new ArrayList<>(writes.size());
    List<Definition> series = new ArrayList<>();
    List<byte[]> keys = new ArrayList<>();
    for (FeedWrite write : writes) {
      if (write.isOf(edition)) {
        current.add(write);
        series.addAll(write.series());
        keys.addAll(write.keys());
      }
    }
    growth.sample(series, keys);
    int rows = JournalBatches.countRows(keys);
    if (!journal.offer(series, rows, keys.size(), () -> FeedWrite.byColumns(current))) {
      storeInRows(growth.fit(FeedWrite.byRow(current)));
    }
    return current;
  }

  /** Checks rows for many series, and returns the step that writes them. */
  public Runnable prepare(Map<Definition, ? extends Iterable<Row>> rowsBySeries) {
    List<RowWrite> writes = new ArrayList<>();
    rowsBySeries.forEach(
        (series, rows) -> WritePlanner.cut(series, BatchRows.collect(series.info(), rows), writes));
    return () -> store(writes);
  }

  Runnable prepare(Definition series, Iterable<Row> rows) {
    return prepare(Map.of(series, rows));
  }

  public Cursor<SeriesChunk> read(List<SeriesRead> reads) {
    return reader(reads).read(reads);
  }

  /**
   * Plans a read of many series in the forms that queries calculate on.
   *
   * @param run present if the reads name, in order, a run of all the containers that begin with a
   *     prefix of this length. It only makes the scan quicker
   * @param use says what the caller can do with a segment's summary
   */
  public SeriesPartReader readParts(
      List<SeriesRead> reads, OptionalInt run, Function<SeriesPart.Summarized, SummaryUse> use) {
    return reader(reads).readParts(reads, run, cache, use);
  }

  /** Gets readings by their times from many series in one skip-scan. */
  public Map<Definition, List<Row>> getAll(Map<Definition, ? extends List<?>> timesBySeries) {
    Map<Definition, List<Row>> found = new LinkedHashMap<>();
    List<Definition> owners = new ArrayList<>();
    List<SeriesRead> reads = new ArrayList<>();
    timesBySeries.forEach(
        (series, keys) -> {
          found.put(series, new ArrayList<>());
          for (Object key : keys) {
            if (Values.check(series.name(), series.schema().column(0), key)
                instanceof Instant time) {
              owners.add(series);
              reads.add(SeriesRead.of(series.name(), TimeRange.at(time)));
            }
          }
        });
    SortedMap<Integer, Batch> hits = new TreeMap<>();
    read(reads).forEach(chunk -> hits.put(chunk.index(), chunk.readings()));
    hits.forEach(
        (index, batch) -> {
          Definition series = owners.get(index);
          new BatchRows<>(series.info(), RowMapping.generic(series.schema()))
              .all(batch, Order.ASCENDING)
              .forEach(requireNonNull(found.get(series))::add);
        });
    return found;
  }

  public SeriesLoader newLoader(boolean replace) {
    return loader(
        new SegmentWriter(replace ? SegmentKey.Origin.PUT : SegmentKey.Origin.IMPORT),
        changes -> storage.write(SeriesTable.NAME, changes));
  }

  /**
   * Takes back what an import wrote, as new versions. It is safe beside writers and packers, and
   * running it again finishes what a killed one began.
   *
   * @param since a time on the store's clock at which the import had written nothing yet
   * @return what became of its readings in each series, also by earlier attempts
   */
  public List<RevertedReadings> revert(String importId, Instant since) {
    return new Reverter(storage, catalog, loads, importId).run(since.toEpochMilli());
  }

  /** Returns the bulk load with this id. A new one takes its id from {@link Tokens#random()}. */
  public BulkLoad bulkLoad(String id) {
    return new BulkLoad(this, id);
  }

  public SeriesCheck check() {
    // A damaged batch is a finding of its own, and must not end the check of the rows.
    return new SeriesCheck(
        new JournaledStorage(stored, pages, Long.MIN_VALUE), pages, catalog, loads);
  }

  public Packer packer() {
    return packer;
  }

  /** Returns a new search for rows to pack, which remembers how far it has looked. */
  public Sweep sweep() {
    return new Sweep(stored, catalog, packer);
  }

  /** Deletes the rows of a dropped series. */
  public void purge(Definition dropped, BooleanSupplier stillDropped) {
    if (catalog.hasJournal()) {
      mover.moveForRemoval();
    }
    Purge.rows(stored, SeriesTable.NAME, SeriesTable.rowsOf(dropped.name()), stillDropped);
  }

  SeriesLoader loader(SegmentWriter segments, Consumer<List<RowChange>> sink) {
    return new Loader(storage, planner, loads, growth, segments, sink);
  }

  /**
   * Returns the store's time of day, but never the same twice, so that no append replaces another.
   */
  Instant nextAppendTime() {
    long now = storage.now() * Nanos.PER_MILLI;
    return Nanos.toInstant(lastAppend.updateAndGet(last -> Math.max(now, last + 1)));
  }

  Definition definition(String name) {
    return catalog.get(name).requireKind(ContainerInfo.Kind.TIME_SERIES);
  }

  SeriesReader reader(List<SeriesRead> reads) {
    long asOf = reads.stream().mapToLong(ReadPlan::asOf).max().orElse(Long.MAX_VALUE);
    return new SeriesReader(new JournaledStorage(stored, pages, asOf), catalog, loads);
  }

  BulkLoads loads() {
    return loads;
  }

  private void store(List<RowWrite> planned) {
    List<RowWrite> writes = growth.fit(planned);
    growth.sample(writes);
    if (!journal.offer(
        Lists.transform(writes, RowWrite::series),
        writes.size(),
        writes.stream().mapToLong(write -> write.readings().size()).sum(),
        () -> JournalBatches.byColumns(writes))) {
      storeInRows(writes);
    }
  }

  private void storeInRows(List<RowWrite> writes) {
    // Changes to one row may arrive in any order, so all its cells go into one.
    Map<ByteBuffer, List<RowWrite>> byRow = Maps.newLinkedHashMapWithExpectedSize(writes.size());
    for (RowWrite write : writes) {
      byRow.computeIfAbsent(ByteBuffer.wrap(write.key()), key -> new ArrayList<>(1)).add(write);
    }
    if (!byRow.isEmpty()) {
      storage.write(SeriesTable.NAME, Lists.transform(List.copyOf(byRow.values()), writer::put));
    }
  }
}
