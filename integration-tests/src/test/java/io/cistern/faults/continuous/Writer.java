package io.cistern.faults.continuous;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.Store;
import io.cistern.faults.continuous.Model.Address;
import io.cistern.faults.continuous.Subject.Reading;
import io.cistern.testing.Cli;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Writes and corrects one subject, through the Java API, HTTP and {@code import}. It repeats a
 * write that failed, as the manual says to, though perhaps from another client.
 */
final class Writer implements Workers.Step {
  static final String TOKEN = "token-for-tests";

  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final int NEWEST_SLOTS = 3;

  private final Subject subject;
  private final double shareOfCorrections;
  private final Cli cli;
  private final URI server;
  private int slots;
  private List<Address> pending = List.of();
  private int number;
  private Address lastCorrected;

  /** Fills the first slots. */
  Writer(Subject subject, int slots, double shareOfCorrections, Store store, Cli cli, URI server) {
    this.subject = subject;
    this.slots = slots;
    this.shareOfCorrections = shareOfCorrections;
    this.cli = cli;
    this.server = server;
    subject.create(store);
    begin(IntStream.range(0, slots).boxed().flatMap(slot -> keysOf(slot).stream()).toList());
    lastCorrected = pending.get(0);
    put(store);
    acknowledge();
  }

  @Override
  public void take(Store client, Random random) throws IOException, InterruptedException {
    if (pending.isEmpty()) {
      begin(
          random.nextDouble() < shareOfCorrections ? List.of(correction(random)) : keysOf(slots++));
    }
    int route = subject.isSeries() ? random.nextInt(50) : Integer.MAX_VALUE;
    if (route == 0) {
      importCsv();
    } else if (route < 15) {
      post();
    } else {
      put(client);
    }
    acknowledge();
  }

  /**
   * Favours values that were just written, whose earlier tries may still be on their way. It spares
   * the last slot, or a meter's values might only ever rise, and billing would take it for a
   * register.
   */
  private Address correction(Random random) {
    if (random.nextInt(3) > 0) {
      int slot = slots - 2 - random.nextInt(random.nextBoolean() ? NEWEST_SLOTS : slots - 1);
      lastCorrected = subject.key(subject.anyContainer(random), slot);
    }
    return lastCorrected;
  }

  private List<Address> keysOf(int slot) {
    return subject.containers().stream().map(name -> subject.key(name, slot)).toList();
  }

  private void begin(List<Address> keys) {
    pending = keys;
    number = subject.model().begin(keys);
  }

  private void acknowledge() {
    subject.model().acknowledge();
    pending = List.of();
  }

  private void put(Store client) {
    double liters = Model.liters(number).doubleValue();
    client.putAll(
        pending.stream()
            .collect(
                groupingBy(
                    Address::container,
                    mapping(key -> new Reading(key.time(), liters), toList()))));
  }

  private void post() throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(server.resolve("write?precision=s"))
            .header("Authorization", "Token " + TOKEN)
            .POST(HttpRequest.BodyPublishers.ofString(lines("water,sensor=%s liters=%s %s\n")))
            .build();
    HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() == 503) {
      throw new Workers.Failed(response.body());
    }
    assertThat(response.statusCode()).as(response.body()).isEqualTo(204);
  }

  private void importCsv() {
    Workers.succeeded(
        cli.withInput("sensor,liters,time\n" + lines("%s,%s,%4$s\n")).run("import", "-"));
  }

  /** Formats each pending value from its sensor, litres, epoch seconds and instant. */
  private String lines(String format) {
    return pending.stream()
        .map(
            key ->
                format.formatted(
                    key.container().substring("READING_".length()),
                    Model.liters(number),
                    key.time().getEpochSecond(),
                    key.time()))
        .collect(joining());
  }
}
