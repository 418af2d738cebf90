package io.cistern.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.slf4j.LoggerFactory;

/**
 * The snapshots of one backup or restore, which closing deletes. A snapshot keeps HBase from
 * freeing old files, so each name says which process needs it: {@code cistern-UUID-N.MACHINE.PID}.
 */
final class Snapshots implements AutoCloseable {
  /** Release 0.1.0 left out the machine and the process. */
  private static final Pattern NAME =
      Pattern.compile("cistern-[0-9a-f-]{36}-\\d+(?:\\.([0-9a-f]{8})\\.(\\d{1,18}))?");

  /** No backup takes this long. It decides where the process cannot be seen. */
  private static final Duration LONGEST_USE = Duration.ofDays(7);

  private final Admin admin;
  private final String prefix = "cistern-" + UUID.randomUUID() + "-";
  private final String suffix = "." + machine() + "." + ProcessHandle.current().pid();
  private final Set<String> names = new HashSet<>();

  Snapshots(Admin admin) throws IOException {
    this.admin = admin;
    deleteAbandoned(admin);
  }

  String newName() {
    String name = prefix + names.size() + suffix;
    names.add(name);
    return name;
  }

  static void deleteAbandoned(Admin admin) throws IOException {
    delete(admin, Snapshots::isAbandoned);
  }

  private static boolean isAbandoned(SnapshotDescription snapshot) {
    Matcher name = NAME.matcher(snapshot.getName());
    if (!name.matches()) {
      return false;
    }
    return System.currentTimeMillis() - snapshot.getCreationTime() > LONGEST_USE.toMillis()
        || (machine().equals(name.group(1))
            && ProcessHandle.of(Long.parseLong(name.group(2))).isEmpty());
  }

  /** Process ids mean something only to one user on one machine, who may not see the others'. */
  private static String machine() {
    String host;
    try {
      host = InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException unresolved) {
      // The message begins with the name.
      host = String.valueOf(unresolved.getMessage());
    }
    return Hashing.crc32c()
        .hashString(System.getProperty("user.name") + "@" + host, UTF_8)
        .toString();
  }

  private static void delete(Admin admin, Predicate<SnapshotDescription> which) throws IOException {
    for (SnapshotDescription snapshot : admin.listSnapshots()) {
      try {
        if (which.test(snapshot)) {
          admin.deleteSnapshot(snapshot.getName());
        }
      } catch (IOException e) {
        // It may be another user's, or another process was quicker.
        LoggerFactory.getLogger(Snapshots.class).warn("Cannot delete {}", snapshot.getName(), e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    delete(admin, snapshot -> names.contains(snapshot.getName()));
  }
}
