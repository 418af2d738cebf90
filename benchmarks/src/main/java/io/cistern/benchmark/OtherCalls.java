package io.cistern.benchmark;

import com.google.common.base.Splitter;
import com.google.common.collect.ObjectArrays;
import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.CisternStore;
import io.cistern.benchmark.system.Workload;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.town.Town;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Times what else users call, on jittered times and noisy doubles, which nothing was tuned to: at a
 * tenth of the meters and at all of them.
 */
record OtherCalls(Bench bench, Workload town, CisternStore own) {
  private static final int SITES_PER_METER = 10;
  private static final int STREETS = 1000;

  record Site(@RowKey String id, String street, int number) {}

  static void measure(Bench bench) throws Exception {
    for (int meters : List.of(Math.max(1, bench.meters() / 10), bench.meters())) {
      Town noisy =
          Town.of(meters, Bench.DAYS, Bench.READINGS_PER_DAY).withJitter(true).withNoise(true);
      Workload town = bench.workload(noisy);
      try (CisternStore own = bench.cistern(town.name(), town)) {
        OtherCalls calls = new OtherCalls(bench, town, own);
        calls.load();
        calls.readings();
        calls.indexes();
        calls.billing();
        calls.upkeep();
        calls.routes();
      }
    }
  }

  private void load() throws Exception {
    town.files();
    own.reset(List.of());
    once("`import`", "import", town.files().readings().toString());
  }

  private void readings() throws Exception {

    query(
        "TQL, daily windows of the town",
        "SELECT SUM(liters), MIN(psi) FROM READING_* GROUP BY DAY IN 'UTC'");
    query(
        "TQL, hourly windows of one meter",
        "SELECT SUM(liters) FROM READING_m1 GROUP BY HOUR IN 'UTC'");
    query("TQL, the ten largest readings", "SELECT * FROM READING_* ORDER BY liters DESC LIMIT 10");
    query("TQL, a median and a spread of all", "SELECT MEDIAN(psi), STDDEV(psi) FROM READING_*");
    Path stream =
        Files.writeString(
            bench.scratch().resolve("stream.yaml"),
            "{id: bar, configs: [{source: {container: READING_m1, column: psi}, evaluate: v / 14.5}]}");
    own.run("datastream", "put", stream.toString());
    time("`datapoints` of one meter, with a formula", "datapoints", "bar");

    time("`export` of a tenth of the meters", "export", "READING_m2*");
  }

  private void indexes() throws Exception {
    RowCollection<Site> sites = own.store().putCollection("SITES", Site.class);
    int count = SITES_PER_METER * town.town().meters();
    sites.putAll(
        IntStream.range(0, count)
            .mapToObj(i -> new Site("S" + i, "Street " + i % STREETS, i))
            .toList());
    record(
        "Indexing ten rows for each meter",
        List.of(Trials.time(() -> sites.createIndex("by_street", "street"))));
    query(
        "TQL, a thousandth of them by that index", "SELECT * FROM SITES WHERE street = 'Street 7'");
  }

  private void billing() throws Exception {
    String month = "--period=" + month();
    String account = Town.accountId(0);
    Path invoices = bench.scratch().resolve("invoices-" + UUID.randomUUID() + ".html");
    own.prepareTotals();
    once("`bill`, the first", "bill", month, "--out=bills/" + UUID.randomUUID());
    time("`what-if`", "what-if", town.files().tariff().toString(), month);
    time("`bills`", "bills", month);
    time("`month-end`", "month-end", month);
    time("`postings`", "postings");
    time("`ledger`", "ledger");
    time("`accounts list`", "accounts", "list");
    record(
        "`invoice` of every account",
        Trials.ONCE.seconds(() -> own.run("invoice", month, "--zone=UTC", "--out=" + invoices)));
    Files.delete(invoices);
    once("`adjust`", "adjust", account, month, "--amount=5", "--line=fee", "--reason=benchmark");
    once("`usage --by hour`", "usage", month, "--by=hour");
  }

  private void upkeep() throws Exception {
    time("`containers`", "containers");
    time("`status`", "status");
    once("`verify`", "verify");
  }

  /** The routes behind the console's pages are timed with those. */
  private void routes() throws Exception {
    own.prepareQueries();
    String bill = "accounts/" + Town.accountId(1) + "/bills/" + month();
    for (String route :
        List.of(
            "containers/READING_m1/datapoints?column=psi",
            "datastreams/bar/datapoints",
            bill + "/explanation",
            bill + "/invoice",
            "periods/" + month() + "/bills?format=csv",
            "postings?format=csv",
            "leaks?zone=UTC&from=" + month().atDay(1) + "&to=" + month().plusMonths(1).atDay(1))) {
      String label = "`GET /api/" + Splitter.on('?').split(route).iterator().next() + "`";
      record(label, bench.trials().seconds(() -> own.get("/api/" + route)));
    }
  }

  private YearMonth month() {
    return YearMonth.from(town.town().firstDay());
  }

  private void query(String label, String tql) throws Exception {
    time(label, "query", tql);
  }

  private void time(String label, String... arguments) throws Exception {
    time(bench.trials(), label, arguments);
  }

  /** Times a command that changes the store, or takes long. */
  private void once(String label, String... arguments) throws Exception {
    time(Trials.ONCE, label, arguments);
  }

  private void time(Trials trials, String label, String... arguments) throws Exception {
    String[] all =
        ObjectArrays.concat(arguments, new String[] {"--zone=UTC", "--format=csv"}, String.class);
    record(label, trials.seconds(() -> own.run(all)));
  }

  private void record(String label, List<Double> runs) throws IOException {
    bench
        .results()
        .add(
            Work.CALL,
            label + ", " + town.label(),
            io.cistern.benchmark.report.Measurement.CISTERN,
            runs);
  }
}
