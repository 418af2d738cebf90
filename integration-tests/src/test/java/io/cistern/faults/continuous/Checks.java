package io.cistern.faults.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.container.Store;
import io.cistern.container.Version;
import io.cistern.faults.continuous.Model.Address;
import io.cistern.faults.continuous.Model.Window;
import io.cistern.faults.continuous.Subject.Reading;
import io.cistern.query.Query;
import io.cistern.query.QueryResult;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;

/** The ways to read a subject, each of which checks its answer against the model. */
final class Checks {
  /** A fixed charge of 10, and 1 for each litre. */
  static final String TARIFF =
      """
      metadata: {bill_frequency: monthly, bill_unit: kilolitre}
      rate_structure:
        HOUSE: {service_charge: 10, commodity_charge: 1000*usage_ccf, bill: service_charge+commodity_charge}
      """;

  /** An as-of read that must give the same answer for ever. */
  private record Past(Subject subject, Instant time, int size, long checksum) {
    static Past of(Subject subject, Instant time, Map<Address, Integer> answer) {
      long checksum = 0;
      for (Map.Entry<Address, Integer> value : answer.entrySet()) {
        checksum += (value.getKey().hashCode() | 1L) * value.getValue();
      }
      return new Past(subject, time, answer.size(), checksum);
    }
  }

  private final List<Past> pasts = new CopyOnWriteArrayList<>();

  /** Reads all of a subject, and stops for a while at one row on the way. */
  static void scan(Subject subject, Store client, Random random, Duration pause)
      throws InterruptedException {
    int before = subject.model().acknowledged();
    Map<Address, Integer> answer = new HashMap<>();
    try (QueryResult rows = queryOf(subject).run(client)) {
      int stop = random.nextInt(Math.max(1, subject.model().values() / 2));
      collect(rows, stop, answer);
      Thread.sleep(pause.toMillis());
      collect(rows, Integer.MAX_VALUE, answer);
    }
    subject.model().checkScan(answer, subject.model().since(before), key -> true);
  }

  static void scanBackwards(Subject series, Store client, Random random) {
    String name = series.anyContainer(random);
    int before = series.model().acknowledged();
    List<Reading> readings =
        client.timeSeries(name, Reading.class).scan(TimeRange.ALL, Order.DESCENDING).toList();
    Window window = series.model().since(before);
    assertThat(readings).isSortedAccordingTo(Comparator.comparing(Reading::time).reversed());
    Map<Address, Integer> answer = new HashMap<>();
    readings.forEach(reading -> add(answer, name, reading.time(), reading.liters()));
    series.model().checkScan(answer, window, key -> key.container().equals(name));
  }

  void readAsOfNow(Subject subject, Store client) {
    int before = subject.model().acknowledged();
    Instant now = client.now();
    Window window = subject.model().since(before);
    Map<Address, Integer> answer = readAsOf(subject, client, now);
    subject.model().checkSnapshot(answer, window);
    pasts.add(Past.of(subject, now, answer));
  }

  void readThePastAgain(Store client, Random random) {
    Past then = pasts.get(random.nextInt(pasts.size()));
    Map<Address, Integer> answer = readAsOf(then.subject(), client, then.time());
    assertThat(Past.of(then.subject(), then.time(), answer)).isEqualTo(then);
  }

  static void history(Subject subject, Store client, Address key) {
    int before = subject.model().acknowledged();
    List<Version<Reading>> versions =
        subject.isSeries()
            ? client.timeSeries(key.container(), Reading.class).history(key.time())
            : client.collection(key.container(), Reading.class).history(key.time());
    List<Integer> writes = new ArrayList<>();
    for (Version<Reading> version : versions) {
      int write = Model.writeOf(version.row().orElseThrow().liters());
      // In a collection, a put that the writer had to repeat is a version each time.
      if (subject.isSeries() || writes.isEmpty() || writes.get(writes.size() - 1) != write) {
        writes.add(write);
      }
    }
    subject.model().checkHistory(key, writes, subject.model().since(before));
  }

  /** Exports as a job, over an earlier file that a failure must leave alone. */
  static void export(Subject series, Cli cli, Path file) throws IOException {
    String earlier = "the earlier export";
    Files.writeString(file, earlier);
    int before = series.model().acknowledged();
    Outcome outcome = cli.run("export", series.prefix() + "*", "--job", "--output", file);
    Window window = series.model().since(before);
    if (outcome.status() != 0) {
      assertThat(file).hasContent(earlier);
    }
    Workers.succeeded(outcome);
    Map<Address, Integer> answer = new HashMap<>();
    for (Map<String, String> row : new Outcome(0, Files.readString(file), "").csv()) {
      add(
          answer,
          "READING_" + row.get("sensor_id"),
          Instant.parse(row.get("time")),
          Double.parseDouble(row.get("liters")));
    }
    series.model().checkSnapshot(answer, window);
  }

  /** Bills June 2016. Each account is named for its container, and all see one moment. */
  static void bill(Subject meters, Cli cli) {
    int before = meters.model().acknowledged();
    Outcome run = cli.run("bill", "--period=2016-06", "--zone=UTC", "--format=csv");
    Window window = meters.model().since(before);
    Map<String, Map<String, String>> bills =
        Maps.uniqueIndex(Workers.succeeded(run).csv(), bill -> bill.get("account_id"));
    Map<String, BigDecimal> liters =
        Maps.transformValues(bills, bill -> new BigDecimal(bill.get("liters")).setScale(3));
    assertThat(meters.model().sums(window).contains(liters))
        .as("whether the bills fit a moment of %s: %s", window, run.out())
        .isTrue();
    bills.forEach(
        (account, bill) ->
            assertThat(new BigDecimal(bill.get("total")))
                .isEqualTo(
                    liters.get(account).add(BigDecimal.TEN).setScale(2, RoundingMode.HALF_UP)));
  }

  private static Map<Address, Integer> readAsOf(Subject subject, Store client, Instant time) {
    Map<Address, Integer> answer = new HashMap<>();
    try (QueryResult rows = queryOf(subject).asOf(time).run(client)) {
      collect(rows, Integer.MAX_VALUE, answer);
    }
    return answer;
  }

  private static Query queryOf(Subject subject) {
    return Query.parse("SELECT container, time, liters FROM " + subject.prefix() + "*");
  }

  private static void collect(QueryResult rows, int most, Map<Address, Integer> answer) {
    rows.limit(most)
        .forEachRemaining(
            row -> add(answer, (String) row.get(0), (Instant) row.get(1), (Double) row.get(2)));
  }

  private static void add(
      Map<Address, Integer> answer, String container, Instant time, double liters) {
    if (answer.put(new Address(container, time), Model.writeOf(liters)) != null) {
      throw new AssertionError(container + " has " + time + " twice");
    }
  }
}
