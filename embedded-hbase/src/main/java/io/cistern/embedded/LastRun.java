package io.cistern.embedded;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.TimeRangeTracker;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hbase.wal.WAL;
import org.apache.hadoop.hbase.wal.WALFactory;
import org.slf4j.LoggerFactory;

/** Finds how far HBase's clock had come when it last wrote its own records. */
final class LastRun {
  private static final List<String> FILE_FOLDERS = List.of("MasterData/data", "data/hbase/meta");

  private final Configuration configuration;
  private final FileSystem files;
  private final LongAccumulator newest = new LongAccumulator(Math::max, 0);

  private interface Reader {
    void read(org.apache.hadoop.fs.Path file) throws IOException, ReflectiveOperationException;
  }

  private LastRun(Configuration configuration) throws IOException {
    this.configuration = configuration;
    this.files = CommonFSUtils.getRootDirFileSystem(configuration);
  }

  /** Returns the newest timestamp of the master's and the meta table's, or 0 for a new store. */
  static long newestTimestamp(Path root, Configuration configuration) throws IOException {
    LastRun run = new LastRun(configuration);
    for (String folder : FILE_FOLDERS) {
      readAll(root.resolve(folder), "[0-9a-f]{32}", run::readFile);
    }
    // What a crash left unflushed. A log's name ends with the time at which it was made.
    readAll(root.resolve("MasterData"), ".*\\.\\d{13}", run::readLog);
    readAll(root.resolve("WALs"), ".*\\.meta", run::readLog);
    return run.newest.get();
  }

  private static void readAll(Path folder, String names, Reader reader) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file :
          all.filter(Files::isRegularFile)
              .filter(path -> path.getFileName().toString().matches(names))
              .toList()) {
        try {
          reader.read(new org.apache.hadoop.fs.Path("file://" + file));
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
          // A crash leaves files that end early, and HBase itself reports those that are damaged.
          LoggerFactory.getLogger(LastRun.class).debug("Cannot read all of {}", file, e);
        }
      }
    }
  }

  private void readFile(org.apache.hadoop.fs.Path file) throws IOException {
    try (HFile.Reader reader =
        HFile.createReader(files, file, CacheConfig.DISABLED, true, configuration)) {
      byte[] times = reader.getHFileInfo().get(HStoreFile.TIMERANGE_KEY);
      if (times != null) {
        newest.accumulate(TimeRangeTracker.parseFrom(times).getMax());
      }
    }
  }

  /** HBase 2.6 renamed the factory method and the reader's type. */
  private void readLog(org.apache.hadoop.fs.Path file)
      throws IOException, ReflectiveOperationException {
    boolean renamed =
        Arrays.stream(WALFactory.class.getMethods())
            .anyMatch(method -> method.getName().equals("createStreamReader"));
    try (Closeable log =
        (Closeable)
            MethodUtils.invokeStaticMethod(
                WALFactory.class,
                renamed ? "createStreamReader" : "createReader",
                files,
                file,
                configuration)) {
      while (MethodUtils.invokeMethod(log, "next") instanceof WAL.Entry entry) {
        newest.accumulate(entry.getKey().getWriteTime());
      }
    }
  }
}
