package io.cistern.hbase.folder;

import com.google.common.primitives.Longs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileUtil;

/** A store's scratch space: a folder for each process, which lasts while it uses the store. */
final class ScratchFolders {
  private ScratchFolders() {}

  static Path ofThisProcess(DataFolder folder) {
    return parent(folder).resolve(Long.toString(ProcessHandle.current().pid()));
  }

  /** Deletes what ended processes left, and claims this one's folder. Call it inside the gate. */
  static void sweepAndClaim(DataFolder folder, FolderLocks locks) throws IOException {
    File[] entries = parent(folder).toFile().listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      Long pid = Longs.tryParse(entry.getName());
      if (pid == null || !locks.isPresent(pid)) {
        // What cannot be deleted now does no harm, and the next process tries again.
        FileUtil.fullyDelete(entry);
      }
    }
    locks.markPresent(ProcessHandle.current().pid());
  }

  private static Path parent(DataFolder folder) {
    return folder.run().resolve("tmp");
  }
}
