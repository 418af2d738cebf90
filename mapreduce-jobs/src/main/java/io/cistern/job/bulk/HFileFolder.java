package io.cistern.job.bulk;

import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.series.SeriesTable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.io.hfile.FixedFileTrailer;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;

/** A folder for a load's HFiles, on a file system that the region servers can reach. */
final class HFileFolder implements Closeable {
  private final HBaseStorage storage;
  private final FileSystem files;
  private final Path folder;

  HFileFolder(HBaseStorage storage, String load) throws IOException {
    this.storage = storage;
    Configuration configuration = storage.configuration();
    Optional<Path> embedded =
        storage.dataFolder().map(data -> new Path("file", null, data.scratch().toString()));
    Path parent =
        embedded.orElse(new Path(storage.settings().get("cistern.job.scratch").orElse(".cistern")));
    boolean qualified = parent.toUri().getScheme() != null;
    files =
        (qualified ? parent : new Path(configuration.get(HConstants.HBASE_DIR, "/")))
            .getFileSystem(configuration);
    folder = files.makeQualified(new Path(parent, "bulk-" + load));
    FileSystem.mkdirs(files, folder, new FsPermission("700"));
  }

  /** Returns where to write the files, which does not exist yet. */
  Path output() {
    return new Path(folder, "hfiles");
  }

  /** Moves the files into the table of readings, unless they lack some of the load's cells. */
  void load(long cells) throws IOException {
    long found = countCells();
    if (found != cells) {
      throw new IOException(
          "its files in " + folder + " hold " + found + " of " + cells + " cells");
    }
    if ("file".equals(folder.toUri().getScheme())) {
      sync();
    }
    BulkLoadHFiles.create(storage.configuration())
        .bulkLoad(storage.tableName(SeriesTable.NAME), output());
  }

  private long countCells() throws IOException {
    long cells = 0;
    for (var all = files.listFiles(output(), true); all.hasNext(); ) {
      FileStatus file = all.next();
      if (!file.getPath().getParent().getName().equals(SeriesTable.READINGS)) {
        continue;
      }
      try (FSDataInputStream in = files.open(file.getPath())) {
        cells += FixedFileTrailer.readFromStream(in, file.getLen()).getEntryCount();
      }
    }
    return cells;
  }

  /** The files bypass HBase's log, so nothing else would force them to the local disk. */
  private void sync() throws IOException {
    try (Stream<java.nio.file.Path> all =
        Files.walk(java.nio.file.Path.of(output().toUri().getPath()))) {
      for (java.nio.file.Path file : all.toList()) {
        try (FileChannel channel = FileChannel.open(file)) {
          channel.force(true);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    files.delete(folder, true);
  }
}
