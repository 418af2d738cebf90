package io.cistern.faults.continuous;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.cistern.container.Store;
import io.cistern.faults.continuous.Model.Address;
import io.cistern.hbase.BackgroundPacker;
import io.cistern.server.Listener;
import io.cistern.server.Server;
import io.cistern.server.http.AccessTokens;
import io.cistern.testing.Cli;
import io.cistern.testing.MiniCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writers, readers, packers, exports and bill runs go on while faults strike a cluster whose
 * servers' clocks differ. {@code -Dcistern.faults=N} makes a longer run. {@code -Dcistern.seed=N}
 * fixes the order of the faults, though not how the threads interleave.
 */
@Tag("slow")
class ContinuousTest {
  private static final int FAULTS = Integer.getInteger("cistern.faults", 30);
  private static final long SEED = Long.getLong("cistern.seed", 1);
  private static final Duration SCANNER_LEASE = ofSeconds(3);
  private static final Instant LIVE = Instant.parse("2017-01-01T00:00:00Z");

  private static final Map<String, String> CLUSTER =
      Map.of(
          "hbase.coprocessor.user.region.classes", Saboteur.class.getName(),
          "dfs.replication", "2",
          "dfs.client.block.write.replace-datanode-on-failure.best-effort", "true",
          "hbase.lease.recovery.first.pause", "200",
          "hbase.client.retries.number", "100",
          // Scans take many requests, between which faults can strike.
          "hbase.server.scanner.max.result.size", "4096",
          "hbase.client.scanner.timeout.period", Long.toString(SCANNER_LEASE.toMillis()),
          "hbase.server.thread.wakefrequency", "500");

  private final Subject east = new Subject("READING_e", true, 6, LIVE, new Model());
  private final Subject west = new Subject("READING_w", true, 6, LIVE, new Model());
  private final Subject rows = new Subject("ROWS_", false, 2, LIVE, new Model());
  private final Subject billed =
      new Subject("READING_m", true, 6, Instant.parse("2016-06-01T00:00:00Z"), new Model());
  private final List<Subject> series = List.of(east, west, billed);
  private final List<Subject> subjects = List.of(east, west, billed, rows);
  private final Checks checks = new Checks();

  @TempDir Path folder;

  @AfterEach
  void giveBackClocks() {
    Saboteur.giveBackClocks();
  }

  @Test
  @Timeout(value = 12, unit = TimeUnit.HOURS)
  void everyAnswerEqualsTheModelsOrIsAnError() throws Exception {
    Saboteur.takeOverClocks();
    List<String> names = series.stream().flatMap(some -> some.containers().stream()).toList();
    AccessTokens tokens = new AccessTokens(Writer.TOKEN, Optional.empty());
    try (MiniCluster cluster = new MiniCluster(Faults.SERVERS, CLUSTER);
        Clients clients = new Clients(cluster);
        Store served = clients.open();
        Server server =
            Server.start(
                served, request -> null, Listener.onLoopback(0), tokens, Optional.empty());
        Store patient = cluster.store(Clients.NAMESPACE).open();
        Faults faults = new Faults(cluster, clients, names, SEED);
        Workers workers = new Workers(clients, SEED)) {
      Cli patientCli = cluster.cli(Clients.NAMESPACE);
      addAccounts(patientCli);
      startWriters(workers, patient, clients.cli(), server.uri());
      checks.readAsOfNow(billed, patient);
      startReaders(workers, clients.cli());
      // A flush takes longer than the other clients wait.
      workers.start(
          "pack jobs", ofSeconds(4), (client, random) -> Workers.succeeded(patientCli.run("pack")));

      Stopwatch watch = Stopwatch.createStarted();
      try (BackgroundPacker packer = BackgroundPacker.start(served)) {
        for (Faults.Kind kind : faults.schedule(FAULTS)) {
          faults.cause(kind);
          workers.check();
        }
        faults.finish();
        workers.finish();
      } finally {
        System.out.printf("Seed %d: %d faults in %s%n", SEED, faults.caused().size(), watch);
        faults.caused().forEachEntry((kind, count) -> System.out.printf("%7d %s%n", count, kind));
        System.out.print(workers.report());
      }
      checkEverything(patient, patientCli);
    }
  }

  private void addAccounts(Cli cli) throws IOException {
    String accounts =
        billed.containers().stream()
            .map(name -> name + "," + name.substring("READING_".length()) + ",flat,HOUSE\n")
            .collect(joining("", "account_id,sensor_ids,tariff,class\n", ""));
    cli.run("accounts", "import", Files.writeString(folder.resolve("accounts.csv"), accounts)).ok();
    cli.run("tariff", "add", "flat", Files.writeString(folder.resolve("flat.owrs"), Checks.TARIFF))
        .ok();
  }

  private void startWriters(Workers workers, Store store, Cli cli, URI server) {
    int june = 30 * 4;
    workers.start("writes", ofMillis(60), new Writer(east, 12 * june, 0.3, store, cli, server));
    workers.start("writes", ofMillis(60), new Writer(west, 12 * june, 0.3, store, cli, server));
    workers.start("writes", ofMillis(150), new Writer(billed, june, 1, store, cli, server));
    workers.start("writes", ofMillis(150), new Writer(rows, june, 0.8, store, cli, server));
    Counter counter = new Counter(store);
    workers.start("updates", ofMillis(400), counter);
    workers.start("updates", ofMillis(400), counter);
  }

  private void startReaders(Workers workers, Cli cli) {
    workers.start(
        "scans",
        ofSeconds(1),
        (client, random) -> {
          if (random.nextBoolean()) {
            Checks.scan(any(subjects, random), client, random, Duration.ZERO);
          } else {
            Checks.scanBackwards(any(series, random), client, random);
          }
        });
    workers.start(
        "scans that paused past their lease",
        ofMillis(200),
        (client, random) ->
            Checks.scan(
                any(subjects, random),
                client,
                random,
                SCANNER_LEASE.multipliedBy(random.nextInt(2, 5))));
    workers.start(
        "as-of reads",
        ofSeconds(1),
        (client, random) -> checks.readAsOfNow(any(subjects, random), client));
    workers.start("as-of reads repeated", ofSeconds(2), checks::readThePastAgain);
    workers.start(
        "histories",
        ofMillis(300),
        (client, random) -> {
          Subject subject = any(subjects, random);
          List<Address> keys = subject.model().correctedKeys();
          Address first = subject.key(subject.anyContainer(random), 0);
          Checks.history(subject, client, keys.isEmpty() ? first : any(keys, random));
        });
    workers.start(
        "exports",
        ofSeconds(3),
        (client, random) -> Checks.export(any(series, random), cli, folder.resolve("export.csv")));
    workers.start("bill runs", ofSeconds(3), (client, random) -> Checks.bill(billed, cli));
  }

  /** With no write left open, the model allows just one answer. */
  private void checkEverything(Store store, Cli cli) throws InterruptedException {
    cli.run("pack").ok();
    int histories = 0;
    for (Subject subject : subjects) {
      Checks.scan(subject, store, new Random(SEED), Duration.ZERO);
      for (Address key : subject.model().correctedKeys()) {
        Checks.history(subject, store, key);
        histories++;
      }
    }
    Checks.bill(billed, cli);
    assertRevisionsAddUp(cli);
    cli.run("verify").ok();
    System.out.printf(
        "At the end: %d values written and none lost; %d histories of corrections as written%n",
        subjects.stream().mapToInt(subject -> subject.model().values()).sum(), histories);
  }

  /** Nobody is billed twice: each revision follows the last, and charges only the difference. */
  private static void assertRevisionsAddUp(Cli cli) {
    Map<String, Map<String, String>> latest = new HashMap<>();
    for (Map<String, String> bill : cli.run("bills", "--revisions", "--format=csv").ok().csv()) {
      Map<String, String> earlier = latest.put(bill.get("account_id"), bill);
      if (earlier != null) {
        assertThat(figure(bill, "revision"))
            .isEqualTo(figure(earlier, "revision").add(BigDecimal.ONE));
        assertThat(figure(bill, "total"))
            .isEqualTo(figure(earlier, "total").add(figure(bill, "adjustment")));
      }
    }
    assertThat(latest).isNotEmpty();
  }

  private static BigDecimal figure(Map<String, String> bill, String column) {
    return new BigDecimal(bill.get(column));
  }

  private static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
