package io.cistern.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.cistern.container.Row;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Clients run under {@code datefudge}, an hour ahead of the servers or an hour behind. */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class WrongClockTest {
  private static final String AHEAD = "+1 hour";
  private static final String BEHIND = "1 hour ago";
  private static final Path DATEFUDGE = Path.of("/usr/bin/datefudge");

  @TempDir Path folder;

  @Test
  void theLaterWriteWinsAndArrivesByTheServersClock() throws Exception {
    assumeTrue(
        Files.isExecutable(DATEFUDGE) || Boolean.getBoolean("cistern.requireTools"),
        "datefudge is not installed");
    ProcessBuilder date = skewed(AHEAD, new ProcessBuilder("date", "+%s"));
    assertThat(Instant.ofEpochSecond(Long.parseLong(Outcome.of(date).ok().out().strip())))
        .isAfter(Instant.now().plus(Duration.ofMinutes(50)));
    try (Store store = SharedCluster.newStore()) {
      Cli cli = Cli.on(store);
      Month month = Month.write(folder, 0, 5);
      month.addAccounts(cli);
      Instant start = store.now();
      run(AHEAD, cli, month.importing());
      String first = run(BEHIND, cli, month.billing()).out();
      assertThat(cli.run(month.billing()).ok().out()).isEqualTo(first);
      month.assertStored(store);

      Instant between = store.now();
      Path correction = folder.resolve("correction.csv");
      Instant time = month.town().range().from();
      Files.writeString(correction, "sensor,time,liters\nm1," + time + ",1234.5\n");
      run(BEHIND, cli, "import", correction);
      run(AHEAD, cli, "pack");
      TimeSeries<Row> series = store.timeSeries("READING_m1");
      assertThat(series.get(time).orElseThrow().get("liters")).isEqualTo(1234.5);
      assertThat(series.asOf(between).get(time).orElseThrow().get("liters"))
          .isEqualTo(month.town().readings(0).column(0).get(0));
      Instant end = store.now();
      assertThat(series.history(time))
          .hasSize(2)
          .allSatisfy(version -> assertThat(version.arrival()).isBetween(start, end));
      assertThat(cli.run(month.billing()).ok().csv())
          .extracting(bill -> bill.get("revision"))
          .containsExactly("2", "1", "1", "1", "1");

      shell(AHEAD, cli, "put \"k\" \"early\"\ndelete \"k\"\n");
      shell(BEHIND, cli, "put \"k\" \"late\"\n");
      assertThat(cli.withInput("get \"k\"\n").run("shell").ok().out()).isEqualTo("\"late\"\n");
    }
  }

  private void shell(String offset, Cli cli, String lines) throws Exception {
    Path input = Files.writeString(folder.resolve("input"), lines);
    Outcome.of(skewed(offset, cli.process("shell")).redirectInput(input.toFile())).ok();
  }

  private static Outcome run(String offset, Cli cli, Object... command) throws Exception {
    return Outcome.of(skewed(offset, cli.process(command))).ok();
  }

  private static ProcessBuilder skewed(String offset, ProcessBuilder process) {
    process.command().addAll(0, List.of(DATEFUDGE.toString(), offset));
    return process;
  }
}
