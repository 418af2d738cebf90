package io.cistern.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.testing.Cli;
import io.cistern.testing.EmbeddedStore;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One bit flips in the files of an embedded store. */
@Tag("slow")
@Timeout(600)
class DamagedFilesTest {
  record Reading(@RowKey Instant time, double liters) {}

  @TempDir Path folder;

  @Test
  void aDamagedBlockFailsReadsAndBackups() throws Exception {
    try (EmbeddedStore embedded = new EmbeddedStore(folder.resolve("store")).start()) {
      fill(embedded);
      Path file = holding(embedded, "data/cistern/series", "READING_flushed#");
      flip(file, "READING_flushed#");

      Cli cli = Cli.with("--data=" + embedded.data(), "-Dhbase.client.retries.number=2");
      assertThat(cli.run("query", "SELECT COUNT(*) FROM READING_flushed").expect(1).err())
          .contains("damaged");
      assertThat(cli.run("verify").expect(1).err()).contains("damaged");
      Path backup = folder.resolve("backup");
      assertThat(cli.run("backup", backup).expect(1).err())
          .contains(file.getFileName() + " is damaged");
      assertThat(backup).doesNotExist();
    }
  }

  @Test
  void aDamagedLogTrailerOrDescriptorKeepsTheStoreFromStarting() throws Exception {
    try {
      Files.setAttribute(Files.createFile(folder.resolve("probe")), "user:probe", new byte[1]);
    } catch (IOException | UnsupportedOperationException e) {
      Assumptions.abort("The temporary folder has no extended attributes");
    }
    try (EmbeddedStore embedded = new EmbeddedStore(folder.resolve("store")).start()) {
      fill(embedded);
      embedded.kill();
      assertRefused(embedded, "WALs", "READING_logged#");
      assertRefused(embedded, "data/cistern/series", "TRABLK\"$");
      assertRefused(embedded, "data/cistern/series", "VERSIONS");

      assertThat(
              embedded.start().cli().run("query", "SELECT liters FROM READING_logged").ok().out())
          .contains("7.25");
    }
  }

  private static void assertRefused(EmbeddedStore embedded, String below, String text)
      throws Exception {
    Path file = holding(embedded, below, text);
    long at = flip(file, text);
    assertThat(Outcome.of(embedded.cli().process("containers")).expect(1).err())
        .contains(file.getFileName() + " is damaged", "Restore a backup");
    flip(file, at);
  }

  /** The readings are noise, so that the row's key lies far from the end of its file. */
  private static void fill(EmbeddedStore embedded) throws IOException {
    try (Store store = embedded.open();
        Admin admin = store.unwrap(HBaseStorage.class).connection().getAdmin()) {
      Random noise = new Random(1);
      store
          .putTimeSeries("READING_flushed", Reading.class)
          .putAll(
              IntStream.range(0, 10_000)
                  .mapToObj(i -> new Reading(Instant.ofEpochSecond(i * 900L), noise.nextDouble()))
                  .toList());
      admin.flush(store.unwrap(HBaseStorage.class).tableName("series"));
      store.putTimeSeries("READING_logged", Reading.class).put(new Reading(Instant.EPOCH, 7.25));
    }
  }

  private static Path holding(EmbeddedStore embedded, String below, String text)
      throws IOException {
    try (Stream<Path> files = Files.walk(embedded.data().resolve("hbase").resolve(below))) {
      return files
          .filter(file -> Files.isRegularFile(file) && indexOf(file, text) >= 0)
          .collect(MoreCollectors.onlyElement());
    }
  }

  private static long flip(Path file, String text) throws IOException {
    return flip(file, indexOf(file, text) + text.length() - 2);
  }

  private static long flip(Path file, long at) throws IOException {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(at);
      int old = bytes.read();
      bytes.seek(at);
      bytes.write(old ^ 1);
    }
    return at;
  }

  private static int indexOf(Path file, String text) {
    try {
      return Files.readString(file, ISO_8859_1).indexOf(text);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
