package io.cistern.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.testing.Checkout;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class BackupFaultsTest {
  record Reading(@RowKey Instant time, double liters) {}

  /**
   * The length of a data file's trailer, and a distance from its end at which it has only padding.
   */
  private static final int TRAILER = 4096;

  private static final int TRAILER_PADDING = 1000;

  private static Store store;
  private static Admin admin;

  @TempDir Path folder;

  @BeforeAll
  static void fill() throws IOException {
    store = SharedCluster.newStore();
    store.putTimeSeries("READING_a", Reading.class).put(new Reading(Instant.EPOCH, 1));
    admin = store.unwrap(HBaseStorage.class).connection().getAdmin();
  }

  @AfterAll
  static void close() throws IOException {
    admin.close();
    store.close();
  }

  @Test
  void aFlippedBitInAnyFileOfABackupIsAnError() throws Exception {
    Path backup = folder.resolve("backup");
    Backup.take(store, backup.toString());
    HBaseRoot root = HBaseRoot.ofBackup(store.unwrap(HBaseStorage.class), backup.toString());
    try (Termination termination = new Termination()) {
      for (Path file : files(backup)) {
        byte[] sound = Files.readAllBytes(file);
        for (int bit = 0; bit < sound.length * 8; bit += sound.length < 2000 ? 11 : 211) {
          replace(file, flipped(sound, bit));
          assertThatIOException()
              .as("bit %d of %s", bit, file)
              .isThrownBy(() -> BackupCheck.run(root, termination));
        }
        Files.delete(file);
        assertThatIOException().isThrownBy(() -> BackupCheck.run(root, termination));
        Files.write(file, sound);
      }
      Path list = backup.resolve("SHA256SUMS");
      List<String> lines = Files.readAllLines(list);
      Files.delete(list);
      Files.write(list, lines.stream().filter(line -> !line.contains("/series/")).toList());
      assertThatIOException()
          .isThrownBy(() -> BackupCheck.run(root, termination))
          .withMessageContaining("it lacks");
      Files.delete(list);
      Files.write(list, lines);
      BackupCheck.run(root, termination);
    }
    assertRowKeyDamageIsRefused(backup);
  }

  @Test
  void aReleasedBackupIsCheckedAsFarAsItCanBeAndVerifiesAfterItsRestore() throws Exception {
    Path archive =
        Checkout.HOME.resolve("integration-tests/src/test/resources/released/0.1.0.tar.gz");
    Outcome.of(new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", folder.toString())).ok();
    Path backup = folder.resolve("backup");
    Cli cli = assertRowKeyDamageIsRefused(backup);

    cli.run("restore", backup).ok();
    assertThat(cli.run("verify").ok().err())
        .contains("Nothing is wrong")
        .doesNotContain(" 0 bills");

    // Every namespace that is restored from one backup shares its data files.
    Path file =
        files(backup.resolve("archive")).stream()
            .filter(
                one ->
                    one.toString().contains("/series/")
                        && !one.getFileName().toString().startsWith("."))
            .findFirst()
            .orElseThrow();
    byte[] sound = Files.readAllBytes(file);
    replace(file, flipped(sound, (sound.length - TRAILER_PADDING) * 8));
    assertThat(Cli.onNewStore().run("restore", backup).expect(1).err())
        .contains(file.getFileName().toString(), "damaged");
    cli.run("verify").ok();
    assertNoTrailerThatPassesMisleadsHBase(backup, file, sound);
  }

  private static void assertNoTrailerThatPassesMisleadsHBase(Path backup, Path file, byte[] sound)
      throws IOException {
    HBaseRoot root = HBaseRoot.ofBackup(store.unwrap(HBaseStorage.class), backup.toString());
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(file.toUri());
    replace(file, sound);
    List<String> cells = cellsOf(root, path);
    try (Termination termination = new Termination()) {
      for (int bit = (sound.length - TRAILER) * 8; bit < (sound.length - TRAILER + 64) * 8; bit++) {
        replace(file, flipped(sound, bit));
        if (DataFileCheck.passes(root, path, termination)) {
          assertThat(cellsOf(root, path)).as("bit %d", bit).isEqualTo(cells);
        }
      }
    }
  }

  private static List<String> cellsOf(HBaseRoot root, org.apache.hadoop.fs.Path file)
      throws IOException {
    List<String> cells = new ArrayList<>();
    try (HFile.Reader reader =
            HFile.createReader(
                root.files(), file, CacheConfig.DISABLED, true, root.configuration());
        HFileScanner scanner = reader.getScanner(root.configuration(), false, true)) {
      for (boolean more = scanner.seekTo(); more; more = scanner.next()) {
        cells.add(scanner.getCell().toString());
      }
    }
    return cells;
  }

  private static Cli assertRowKeyDamageIsRefused(Path backup) throws IOException {
    Cli cli = Cli.onNewStore();
    for (Path file : files(backup.resolve("archive"))) {
      byte[] sound = Files.readAllBytes(file);
      int key = new String(sound, ISO_8859_1).indexOf("READING_");
      if (key >= 0 && file.toString().contains("/series/")) {
        replace(file, flipped(sound, (key + "READING_".length()) * 8));
        assertThat(cli.run("restore", backup).expect(1).err())
            .contains(file.getFileName() + " is damaged");
        assertThat(cli.run("containers", "--format=csv").ok().csv()).isEmpty();
        replace(file, sound);
        return cli;
      }
    }
    throw new AssertionError("No file has a row of readings");
  }

  @Test
  @Tag("slow")
  void sigtermLeavesNothing() throws Exception {
    Path backup = folder.resolve("backup");
    Process process = backUpUntilItHasASnapshot(backup);
    process.destroy();
    assertThat(process.waitFor()).isEqualTo(143);
    assertThat(snapshots()).isEmpty();
    assertThat(backup).doesNotExist();
  }

  @Test
  @Tag("slow")
  void theNextBackupDeletesTheSnapshotsOfAKilledOneAndNoOthers() throws Exception {
    backUpUntilItHasASnapshot(folder.resolve("killed")).destroyForcibly().waitFor();
    while (SharedCluster.hbase()
        .getHBaseCluster()
        .getMaster()
        .getSnapshotManager()
        .isTakingAnySnapshot()) {
      Thread.sleep(20);
    }
    assertThat(snapshots()).isNotEmpty();
    try (Snapshots running = new Snapshots(admin)) {
      assertThat(snapshots()).isEmpty();
      String inUse = running.newName();
      admin.snapshot(inUse, store.unwrap(HBaseStorage.class).tableName("series"));
      admin.snapshot("cistern-by-hand", store.unwrap(HBaseStorage.class).tableName("series"));

      Backup.take(store, folder.resolve("next").toString());
      assertThat(snapshots()).containsExactlyInAnyOrder(inUse, "cistern-by-hand");
      admin.deleteSnapshot("cistern-by-hand");
    }
  }

  /** The backup has more snapshots to take, each of which takes a good part of a second. */
  private Process backUpUntilItHasASnapshot(Path backup) throws Exception {
    Process process =
        Cli.on(store)
            .process("backup", backup)
            .redirectError(folder.resolve("messages").toFile())
            .start();
    while (snapshots().isEmpty()) {
      assertThat(process.isAlive()).isTrue();
      Thread.sleep(5);
    }
    return process;
  }

  private static List<String> snapshots() throws IOException {
    return admin.listSnapshots().stream()
        .filter(
            s ->
                s.getTableName()
                    .getNamespaceAsString()
                    .equals(store.unwrap(HBaseStorage.class).namespace()))
        .map(SnapshotDescription::getName)
        .toList();
  }

  private static List<Path> files(Path below) throws IOException {
    try (Stream<Path> all = Files.walk(below)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  private static byte[] flipped(byte[] sound, int bit) {
    byte[] bytes = sound.clone();
    bytes[bit / 8] = (byte) (bytes[bit / 8] ^ (1 << (bit % 8)));
    return bytes;
  }

  /** A new file has no extended attributes, like one that has been through a tape or a network. */
  private static void replace(Path file, byte[] bytes) throws IOException {
    Files.delete(file);
    Files.write(file, bytes);
  }
}
