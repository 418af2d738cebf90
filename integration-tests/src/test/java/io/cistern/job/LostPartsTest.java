package io.cistern.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import io.cistern.testing.Tripwire;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A job's files are deleted while it runs, as a cleaner of temporary folders would. */
@Tag("slow")
@Timeout(600)
class LostPartsTest {
  private static final int METERS = 12;
  private static final String LOST = "Cannot finish the job";

  private static Cli cli;
  private static TableName series;

  @TempDir Path temporary;
  @TempDir Path output;

  @BeforeAll
  static void fill(@TempDir Path folder) throws IOException {
    String namespace = SharedCluster.newNamespace();
    cli = SharedCluster.get().cli(namespace);
    TownFiles files = new TownFiles(folder);
    files.write(Town.of(METERS, 30, 24), TownFiles.Sort.METER);
    cli.run("import", files.readings()).ok();
    cli.run("accounts", "import", files.accounts()).ok();
    cli.run("tariff", "add", TownFiles.TARIFF_NAME, files.tariff()).ok();
    series = TableName.valueOf(namespace, "series");
    Tripwire.install(SharedCluster.hbase().getAdmin(), series);
  }

  @Test
  void anExportFailsAndLeavesTheEarlierFileAlsoBehindALink() throws Exception {
    Path earlier = Files.writeString(output.resolve("earlier.csv"), "the earlier export");
    Path link = Files.createSymbolicLink(output.resolve("latest.csv"), earlier);

    assertThat(losingParts("export", "--job", "-o", link).expect(1).err()).contains(LOST);

    assertThat(earlier).hasContent("the earlier export");
    cli.run("export", "--job", "-o", link).ok();
    assertThat(link).isSymbolicLink();
    assertThat(Files.readAllLines(earlier)).hasSize(1 + METERS * 30 * 24);
  }

  @Test
  void anExportToAFolderFailsAndLeavesNoFolder() throws Exception {
    assertThat(losingParts("export", "-o", temporary + "/out/").expect(1).err()).contains(LOST);
    assertThat(temporary.resolve("out")).doesNotExist();
  }

  @Test
  void aBillRunFailsAndIssuesNothing() throws Exception {
    Outcome run = losingParts("bill", "--period=2026-06", "--zone=UTC");

    assertThat(run.expect(1).err()).contains(LOST);
    assertThat(cli.run("bills", "--runs", "--format=csv").ok().csv()).isEmpty();
  }

  @Test
  void aReportFails() throws Exception {
    Outcome run =
        losingParts("usage", "--by=day", "--from=2026-06-01", "--to=2026-07-01", "--zone=UTC");
    assertThat(run.expect(1).err()).contains(LOST);
  }

  /** Runs a task for each meter, one by one, and deletes their files when some have ended. */
  private Outcome losingParts(Object... command) throws IOException, InterruptedException {
    Future<?> deleted =
        Tripwire.arm(series, Tripwire.Event.SCAN_GOES_ON, METERS - 2, server -> deleteParts());
    ProcessBuilder process =
        cli.withVariable("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary).process(command);
    process
        .command()
        .addAll(List.of("-Dcistern.job.parallelism=1", "-Dcistern.job.containers.per.task=1"));
    Outcome outcome = Outcome.of(process);
    assertThat(deleted).as(outcome.err()).isDone();
    return outcome;
  }

  private void deleteParts() throws IOException {
    try (Stream<Path> files = Files.walk(temporary)) {
      for (Path part : files.filter(f -> f.getFileName().toString().startsWith("part-")).toList()) {
        Files.delete(part);
      }
    }
  }
}
