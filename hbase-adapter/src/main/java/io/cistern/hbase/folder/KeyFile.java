package io.cistern.hbase.folder;

import io.cistern.access.Handshake;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * The file with a store's secret. Each start writes a new secret, and a client reads the file for
 * each connection, so it carries on after a restart.
 *
 * <p>The file is named for the inode of the folder's lock file, which a client holds open. A copy
 * of the store, or another store put in its place, has another inode: its clients find no key
 * there.
 */
final class KeyFile {
  private static final String PREFIX = "key-";

  private KeyFile() {}

  static Path beside(Path lockFile) throws IOException {
    // This opens no file that exists, which would free the process's locks on it.
    lockFile.toFile().createNewFile();
    return lockFile.resolveSibling(PREFIX + Files.getAttribute(lockFile, "unix:ino"));
  }

  static void renew(Path file) throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    // Only its owner can read a temporary file.
    Path draft = Files.write(Files.createTempFile(folder, PREFIX, ".new"), Handshake.random());
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    try (DirectoryStream<Path> keys = Files.newDirectoryStream(folder, PREFIX + "*")) {
      for (Path key : keys) {
        if (!key.equals(file)) {
          Files.delete(key);
        }
      }
    }
  }
}
