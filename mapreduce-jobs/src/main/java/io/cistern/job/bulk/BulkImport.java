package io.cistern.job.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import io.cistern.CisternException;
import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.ingest.ImportLog;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.Rejection;
import io.cistern.internal.series.BulkLoad;
import io.cistern.internal.storage.Tokens;
import io.cistern.internal.store.Engine;
import io.cistern.job.StoreJob;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;

/**
 * Imports many files at once, past HBase's write path. All their readings become visible in one
 * instant, or none does. Of two values for one instant, that of the later file is the newer.
 */
public final class BulkImport implements Closeable {
  /** Many small files share a task, as long as each task slot gets about this many tasks. */
  private static final int TASKS_PER_SLOT = 16;

  private static final double SHARE_OF_PARSING = 0.8;

  private final Store store;
  private final List<BulkFile> files;
  private final BulkLoad load;
  private final StoreJob parse;
  private final Path cells;
  private final List<FileReport> reports = new ArrayList<>();
  private long cellCount;

  private BulkImport(Store store, List<BulkFile> files) {
    this.store = store;
    this.files = List.copyOf(files);
    this.load = store.unwrap(Engine.class).series().bulkLoad(Tokens.random());
    this.parse = StoreJob.create(store, "bulk load: parse");
    this.cells = new Path(parse.scratch(), "cells");
  }

  /**
   * Loads the files. The result holds their rejected rows until it is closed.
   *
   * @param progress told now and then what part is done, from 0 to 1
   */
  public static BulkImport run(Store store, List<BulkFile> files, DoubleConsumer progress)
      throws InterruptedException {
    BulkImport bulk = new BulkImport(store, files);
    try {
      bulk.run(progress);
      return bulk;
    } catch (InterruptedException | RuntimeException e) {
      bulk.close();
      throw e;
    }
  }

  private void run(DoubleConsumer progress) throws InterruptedException {
    try {
      parse(done -> progress.accept(done * SHARE_OF_PARSING));
      ImportLog log = new ImportLog(store);
      ImportResult total = total();
      String more = files.size() > 1 ? " and " + (files.size() - 1) + " more" : "";
      log.begin(load.id(), files.get(0).address() + more, total.sha256(), reports.get(0).format());
      if (total.stored() > 0) {
        store(done -> progress.accept(SHARE_OF_PARSING + done * (1 - SHARE_OF_PARSING)));
      }
      log.finish(load.id(), total);
    } catch (IOException e) {
      String cause = Throwables.getRootCause(e).toString().lines().findFirst().orElse("");
      throw new CisternException("Cannot finish the bulk load: " + cause, e);
    }
  }

  /** Hands over the rejected rows of a file, and returns its counts. */
  public ImportResult result(int file, Consumer<Rejection> rejections) {
    try {
      FileReport.readRejects(scratch(), cells, file, rejections);
      return reports.get(file).result();
    } catch (IOException e) {
      throw new CisternException("Cannot list the rows that the bulk load rejected: " + e, e);
    }
  }

  private void parse(DoubleConsumer progress) throws IOException {
    Job job = parse.hadoop();
    job.setInputFormatClass(NLineInputFormat.class);
    NLineInputFormat.setInputPaths(job, writeList());
    NLineInputFormat.setNumLinesPerSplit(
        job, Math.max(1, files.size() / (TASKS_PER_SLOT * parse.parallelism())));
    job.setMapperClass(ParseMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputKeyClass(BytesWritable.class);
    job.setOutputValueClass(BytesWritable.class);
    parse.writeParts(cells);
    parse.configuration().set(ParseMapper.LOAD, load.id());
    parse.configuration().setBoolean(ParseMapper.ELSEWHERE, !parse.isLocal());
    Path[] remote =
        files.stream()
            .filter(file -> !file.isLocal())
            .map(file -> new Path(file.address()))
            .toArray(Path[]::new);
    TokenCache.obtainTokensForNamenodes(job.getCredentials(), remote, parse.configuration());
    cellCount = parse.run(progress).findCounter(TaskCounter.MAP_OUTPUT_RECORDS).getValue();
    for (int file = 0; file < files.size(); file++) {
      reports.add(FileReport.read(scratch(), cells, file));
    }
  }

  private Path writeList() throws IOException {
    Path list = new Path(parse.scratch(), "files");
    int threads = parse.isLocal() ? Math.max(1, parse.parallelism() / files.size()) : 1;
    try (Writer out = new OutputStreamWriter(scratch().create(list), UTF_8)) {
      for (int number = 0; number < files.size(); number++) {
        BulkFile file = files.get(number);
        if (file.isLocal() && !parse.isLocal()) {
          throw new CisternException(
              "Cannot load " + file.address() + " on YARN: it is on this machine. Copy it to HDFS");
        }
        out.write(number + " " + file.toLine(threads) + "\n");
      }
    }
    return list;
  }

  private void store(DoubleConsumer progress) throws IOException, InterruptedException {
    HBaseStorage storage = store.unwrap(HBaseStorage.class);
    List<String> samples = reports.stream().flatMap(report -> report.samples().stream()).toList();
    try (HFileFolder hfiles = new HFileFolder(storage, load.id())) {
      SortJob.run(store, cells, Regions.prepare(storage, samples), hfiles.output(), progress);
      // Giving up does nothing once the load is committed.
      try (Closeable undecided = load::abort) {
        hfiles.load(cellCount);
        load.commit();
      }
    }
  }

  /** Adds the files' counts up. The checksum of several files is that of their checksums. */
  private ImportResult total() {
    List<ImportResult> all = reports.stream().map(FileReport::result).toList();
    String checksums = all.stream().map(ImportResult::sha256).collect(Collectors.joining());
    ToLongFunction<ToLongFunction<ImportResult>> sum = count -> all.stream().mapToLong(count).sum();
    return new ImportResult(
        all.size() == 1 ? checksums : Hashing.sha256().hashString(checksums, UTF_8).toString(),
        Map.of(),
        sum.applyAsLong(ImportResult::sensors),
        sum.applyAsLong(ImportResult::read),
        sum.applyAsLong(ImportResult::stored),
        sum.applyAsLong(ImportResult::repeated),
        sum.applyAsLong(ImportResult::rejected),
        List.of(),
        List.of());
  }

  private FileSystem scratch() throws IOException {
    return cells.getFileSystem(parse.configuration());
  }

  @Override
  public void close() {
    parse.close();
  }
}
