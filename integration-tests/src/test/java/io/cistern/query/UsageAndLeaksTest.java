package io.cistern.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.column.Nanos;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Four meters in June: m1 to m3 use 0.1 L a day each, and m4 leaks 30 L an hour from the 20th. */
class UsageAndLeaksTest {
  record Reading(@RowKey Instant timestamp, double liters, double psi) {}

  private static final Instant JUNE = Instant.parse("2026-05-31T22:00:00Z");
  private static Store store;

  @BeforeAll
  static void fill() {
    store = SharedCluster.newStore();
    List<Account> accounts = new ArrayList<>();
    for (int meter = 1; meter <= 4; meter++) {
      List<Reading> readings = new ArrayList<>();
      for (int hour = 0; hour < 720; hour++) {
        double liters = meter == 4 ? (hour >= 19 * 24 ? 30 : 0) : (hour % 24 == 8 ? 0.1 : 0);
        readings.add(new Reading(JUNE.plusSeconds(3600L * hour), liters, 60 + meter));
      }
      store.putTimeSeries("READING_m" + meter, Reading.class).putAll(readings);
      accounts.add(account("A-" + meter, "m" + meter, meter == 2 ? "SHOP" : "HOME"));
    }
    accounts.add(account("A-5", "dead", "HOME"));
    new Accounts(store).putAll(accounts);
  }

  @AfterAll
  static void close() {
    store.close();
  }

  private static Account account(String id, String sensor, String rateClass) {
    return new Account(id, "", "", "", List.of(sensor), "", rateClass, Map.of());
  }

  private static Outcome run(String command) {
    return Cli.on(store)
        .run((Object[]) (command + " --period 2026-06 --zone Europe/Madrid").split(" "));
  }

  @Test
  void addsUpClassesTheSameWithAnyNumberOfTasks() {
    for (int tasks : List.of(1, 3)) {
      Outcome outcome =
          run("usage --by month --per class --format csv -Dcistern.job.parallelism=" + tasks).ok();
      assertThat(outcome.csv())
          .map(row -> String.join(",", row.values()))
          .containsExactly(
              "HOME,2026-06-01T00:00:00+02:00,7926.0,0.0,61.0,62.667,64.0,3,0",
              "SHOP,2026-06-01T00:00:00+02:00,3.0,0.0,62.0,62.0,62.0,1,0");
      assertThat(outcome.err()).contains("incomplete: 1", "Sensor dead: unknown sensor");
    }
  }

  @Test
  void theJobAndAChosenAccountAgree() {
    List<Map<String, String>> all = run("usage --per account --format csv").ok().csv();
    assertThat(all).hasSize(4 * 30);
    assertThat(run("usage --account A-3 --format csv").ok().csv()).isEqualTo(all.subList(60, 90));
    assertThat(run("usage --account A-9").expect(1).err()).contains("Cannot find the account A-9");
  }

  @Test
  void writesAvro(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("usage.avro");
    run("usage --by hour --output " + file).ok();
    try (var reader =
        new DataFileReader<GenericRecord>(file.toFile(), new GenericDatumReader<>())) {
      List<GenericRecord> rows = ImmutableList.copyOf(reader.iterator());
      assertThat(rows).hasSize(4 * 720);
      assertThat(rows.get(8).get("liters")).isEqualTo(0.1);
      assertThat(rows.get(8).get("window_start")).isEqualTo(Nanos.of(JUNE.plusSeconds(8 * 3600)));
    }
  }

  @Test
  void findsTheLeakAndItsSize() {
    assertThat(run("leaks").ok().out().replaceAll(" +", " ").lines().skip(2))
        .containsExactly(
            "m4 A-4 2026-06-20T00:00:00+02:00 2026-07-01T00:00:00+02:00 264 true 30.0 7920.0 7920.0");
    assertThat(run("leaks --sensor m4 --min-flow 31 --format csv").ok().csv()).isEmpty();
  }
}
