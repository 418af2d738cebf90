package io.cistern.hbase.folder;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Local folders that only their owner may enter. */
public final class PrivateFolder {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");
  private static final int GROUP_AND_OTHERS = 0b111_111;
  private static final int STICKY = 1 << 9;

  private PrivateFolder() {}

  /**
   * Creates the folder, or closes the one that is there to other users. It refuses a folder that is
   * meant for everybody, such as {@code /tmp}, which root could otherwise close by mistake.
   */
  public static void ensure(Path folder) throws IOException {
    Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    int mode = (Integer) Files.getAttribute(folder, "unix:mode");
    if ((mode & GROUP_AND_OTHERS) == 0) {
      return;
    }
    String advice = "; name a new folder inside it";
    if ((mode & STICKY) != 0) {
      throw new IOException("all users share it" + advice);
    }
    try {
      Files.setPosixFilePermissions(folder, OWNER_ONLY);
    } catch (FileSystemException e) {
      throw new IOException("it is open to other users, and you may not change that" + advice, e);
    }
  }
}
