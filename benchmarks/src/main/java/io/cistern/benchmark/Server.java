package io.cistern.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The {@link MiniCluster} of a work folder: started here, or joined if another run holds it. */
final class Server implements AutoCloseable {
  private final FileChannel lock;
  private final @Nullable Process process;

  Server(Jvms jvms) throws IOException, InterruptedException {
    Path work = Files.createDirectories(jvms.work());
    Path site = work.resolve("conf/hbase-site.xml");
    lock =
        FileChannel.open(
            work.resolve("server.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      process = null;
      return;
    }
    Files.deleteIfExists(site);
    for (Path stale : List.of(work.resolve("zookeeper"), work.resolve("tmp"))) {
      if (Files.exists(stale)) {
        MoreFiles.deleteRecursively(stale, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    process =
        jvms.prepare(
                "server", List.of("-Xms5g", "-Xmx5g"), MiniCluster.class, List.of(work.toString()))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    while (!Files.exists(site)) {
      if (process.waitFor(200, TimeUnit.MILLISECONDS)) {
        throw new IOException("Cannot start HBase: see " + jvms.log("server"));
      }
    }
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try (lock) {
      if (process != null) {
        process.getOutputStream().close();
        process.waitFor();
      }
    }
  }
}
