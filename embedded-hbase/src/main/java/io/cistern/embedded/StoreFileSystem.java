package io.cistern.embedded;

import io.cistern.hbase.folder.DurableFileSystem;
import io.cistern.hbase.folder.Seal;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.io.hfile.CorruptHFileException;

/**
 * The embedded servers' file system, which never lets HBase use a block that failed its checksum.
 */
public final class StoreFileSystem extends DurableFileSystem {
  /**
   * When a block fails its checksum, HBase opens the file again and reads the block unchecked,
   * trusting HDFS to find a sound replica. There is none here. HBase has no setting against this,
   * and only the caller tells that opening from the first.
   */
  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    if (StackWalker.getInstance()
        .walk(
            stack -> stack.anyMatch(call -> call.getMethodName().equals("fallbackToFsChecksum")))) {
      throw new CorruptHFileException("the file " + local(path) + " is damaged");
    }
    return super.open(path, bufferSize);
  }

  /** Names a damaged file before HBase starts, which would try to open it again and again. */
  static void checkSeals(java.nio.file.Path root) throws IOException {
    if (!Files.isDirectory(root)) {
      return;
    }
    Files.walkFileTree(
        root.toRealPath(),
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(
              java.nio.file.Path folder, BasicFileAttributes attributes) {
            return folder.endsWith(HConstants.HREGION_OLDLOGDIR_NAME)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(java.nio.file.Path file, BasicFileAttributes attributes)
              throws IOException {
            if (attributes.isRegularFile()) {
              Seal.checkOrAdd(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
  }
}
