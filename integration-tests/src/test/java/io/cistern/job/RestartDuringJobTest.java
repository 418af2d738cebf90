package io.cistern.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.testing.Cli;
import io.cistern.testing.EmbeddedStore;
import io.cistern.testing.Outcome;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(600)
class RestartDuringJobTest {
  private static final int METERS = 80;
  private static final String EARLIER = "the earlier export";

  @Test
  void anExportAndABillRunFinishOrFailWhenTheStoreIsStoppedAndStarted(@TempDir Path folder)
      throws Exception {
    TownFiles files = new TownFiles(folder.resolve("town"));
    files.write(Town.of(METERS, 30, 4), TownFiles.Sort.METER);
    Path file = Files.writeString(folder.resolve("readings.csv"), EARLIER);
    try (EmbeddedStore store = new EmbeddedStore(folder.resolve("store")).start()) {
      Cli cli = store.cli();
      cli.run("import", files.readings()).ok();
      cli.run("accounts", "import", files.accounts()).ok();
      cli.run("tariff", "add", TownFiles.TARIFF_NAME, files.tariff()).ok();

      var export = begin(cli, "export", "--job", "--output=" + file);
      var bill = begin(cli, "bill", "--period=2026-06", "--zone=UTC", "--format=csv");
      while (jobsWithParts(store.data().resolve(".run").toFile()) < 2 && !bill.isDone()) {
        Thread.sleep(10);
      }
      store.stop();
      store.start();

      assertThat(export.join().status()).as(export.join().err()).isIn(0, 1);
      assertThat(Files.readAllLines(file))
          .hasSize(export.join().status() == 0 ? 1 + METERS * 30 * 4 : 1);
      assertThat(bill.join().status()).as(bill.join().err()).isIn(0, 1);
      if (bill.join().status() == 0) {
        assertThat(bill.join().csv()).hasSize(METERS);
      }
      assertThat(cli.run("bills", "--format=csv").ok().csv().size()).isIn(0, METERS);
    }
  }

  /** Runs a task for each meter, one by one, so that the job lasts. */
  private static CompletableFuture<Outcome> begin(Cli cli, String... command) {
    Object[] arguments =
        Stream.concat(
                Stream.of(command),
                Stream.of("-Dcistern.job.parallelism=1", "-Dcistern.job.containers.per.task=1"))
            .toArray();
    return CompletableFuture.supplyAsync(() -> cli.run(arguments), job -> new Thread(job).start());
  }

  /** Unlike {@link Files#walk}, this does not mind files that vanish. */
  private static int jobsWithParts(File folder) {
    File[] files = folder.listFiles(file -> !file.getName().equals("_temporary"));
    if (files == null) {
      return 0;
    }
    return Arrays.stream(files).anyMatch(file -> file.getName().startsWith("part-"))
        ? 1
        : Arrays.stream(files).mapToInt(RestartDuringJobTest::jobsWithParts).sum();
  }
}
