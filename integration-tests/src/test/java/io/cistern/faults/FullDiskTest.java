package io.cistern.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.internal.series.SeriesTable;
import io.cistern.server.Listener;
import io.cistern.server.Server;
import io.cistern.server.http.AccessTokens;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The store is on a small file system in memory, which takes the right to mount one. */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class FullDiskTest {
  private static final String NAMESPACE = "cistern";

  @Test
  void aFullDiskFailsTheImportClearlyAndHarmsNothing(@TempDir Path folder) throws Exception {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    ProcessBuilder mount =
        new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk.toString());
    Outcome mounted = Outcome.of(mount);
    assumeTrue(mounted.status() == 0, "Cannot mount a small file system: " + mounted.err());
    try (Host host = new Host(disk.resolve("store"), folder.resolve("messages"))) {
      Cli cli = host.cli(NAMESPACE);
      Month january = Month.write(folder, 0, 300);
      Month february = Month.write(folder, 1, 300);
      january.addAccounts(cli);
      String bills = january.undisturbed(cli);

      assertThat(health(host)).isEqualTo(200);
      Path filler = disk.resolve("filler");
      Path spare =
          Files.writeString(
              folder.resolve("spare.csv"), "sensor,time,liters\nspare,2026-01-01T00:00:00Z,1\n");
      cli.run("import", spare).ok();
      assertThat(new DataFolder(disk.resolve("store")).isFull()).isFalse();
      Files.write(filler, new byte[(int) Files.getFileStore(disk).getUsableSpace() - (8 << 20)]);
      assertThat(new DataFolder(disk.resolve("store")).isFull()).isTrue();
      cli.run("containers", "drop", "READING_spare", "--yes").ok();
      assertThat(cli.run("containers").ok().out()).doesNotContain("READING_spare");
      assertThat(cli.run(february.importing()).expect(1).err()).contains("its disk is full");

      Files.delete(filler);
      Files.write(filler, new byte[(int) Files.getFileStore(disk).getUsableSpace() - 10_000]);
      assertThat(cli.run(february.importing()).expect(1).err())
          .contains("its disk is full")
          .doesNotContain("\tat ");

      assertThat(health(host)).isEqualTo(503);
      // HBase's own writes are not refused beforehand, so this one meets the end of the disk.
      try (Store store = host.open(NAMESPACE)) {
        HBaseStorage storage = store.unwrap(HBaseStorage.class);
        Future<?> flush =
            ForkJoinPool.commonPool()
                .submit(
                    () -> {
                      storage.connection().getAdmin().flush(storage.tableName(SeriesTable.NAME));
                      return null;
                    });
        assertThat(flush).failsWithin(Duration.ofSeconds(5));
        assertThat(Files.getFileStore(disk).getUsableSpace()).isLessThan(100_000);
      }
      host.kill();
      Files.delete(filler);
      host.start();
      cli.run(february.importing()).ok();
      assertThat(cli.run(january.billing()).ok().out()).isEqualTo(bills);
      try (Store store = host.open(NAMESPACE)) {
        january.assertStored(store);
        february.assertStored(store);
      }
    } finally {
      Outcome.of(new ProcessBuilder("umount", "--lazy", disk.toString()));
    }
  }

  private static int health(Host host) throws IOException {
    AccessTokens tokens = new AccessTokens(AccessTokens.generate(), Optional.empty());
    try (Store store = host.open(NAMESPACE);
        Server server =
            Server.start(
                store, request -> null, Listener.onLoopback(0), tokens, Optional.empty())) {
      return ((HttpURLConnection) server.uri().resolve("health").toURL().openConnection())
          .getResponseCode();
    }
  }
}
