package io.cistern.benchmark;

import io.cistern.benchmark.report.Measurement;
import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.Answer;
import io.cistern.benchmark.system.CisternStore;
import io.cistern.benchmark.system.Workload;
import io.cistern.billing.Signature;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.BillingOffice;
import io.cistern.billing.office.Standing;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.DoubleUnaryOperator;

/** The rows that compare Cistern with itself on other data. */
final class Variations {
  private static final int TIMES_LARGER = 10;
  private static final int MONTHS = 12;

  /** Sizes at which one more run would take minutes get a cold and a warm one. */
  private static final Trials TWICE = new Trials(1, Duration.ofDays(1));

  private Variations() {}

  /** The billed month is the seventh of the twelve, so that it has neighbours on both sides. */
  static void history(Bench bench) throws Exception {
    Workload month = bench.workload();
    String name = "year_" + month.name();
    bench.once(
        name,
        () -> {
          try (CisternStore store = bench.cistern(name, month)) {
            store.reset(month.sensors());
            for (int other = -MONTHS / 2; other < MONTHS / 2; other++) {
              LocalDate first = month.town().firstDay().plusMonths(other);
              Town town = Town.of(bench.meters(), first.lengthOfMonth(), Bench.READINGS_PER_DAY);
              store.write(
                  other == 0
                      ? month.town()
                      : town.withSeed(other + MONTHS).startingOn(first, ZoneOffset.UTC));
            }
            store.compact();
          }
        });
    compareBills(bench, Work.HISTORY, month, name, "one month stored");
  }

  static void packed(Bench bench) throws Exception {
    Workload month = bench.liveWorkload();
    String name = "packed_" + month.name();
    bench.once(
        name,
        () -> {
          try (CisternStore store = bench.cistern(name, month)) {
            store.reset(month.sensors());
            for (int slot = 0; slot < month.town().slots(); slot++) {
              store.feed(month.inMemory(), slot);
            }
            timeSums(bench, month, store, "not yet packed");
            List<Double> pack = Trials.ONCE.seconds(() -> store.run("pack"));
            String call = "`pack` of a live-fed month, " + month.label();
            bench.results().add(Work.CALL, call, Measurement.CISTERN, pack);
            timeSums(bench, month, store, "packed");
          }
        });
    compareBills(bench, Work.PACKED, month, name, "imported");
  }

  private static void timeSums(Bench bench, Workload month, CisternStore store, String state)
      throws Exception {
    String query = "SELECT container, SUM(liters) FROM READING_* GROUP BY container";
    List<Double> runs =
        TWICE.checked(
            () -> {},
            () -> store.run("query", query, "--format=csv"),
            csv -> month.checkTotals(Answer.ofCsv(Files.readAllBytes(csv)).numbers()));
    String call = "`query`, each meter's sum of a live-fed month, " + state + ", " + month.label();
    bench.results().add(Work.CALL, call, Measurement.CISTERN, runs);
  }

  private static void compareBills(
      Bench bench, Work work, Workload month, String table, String baseline) throws Exception {
    try (Subject plain = new Subject(bench, Product.CISTERN, month);
        Subject varied = new Subject(bench, Product.CISTERN, month, table)) {
      plain.compacted();
      // The two take turns, so that neither has the better compiled code.
      List<Double> variedRuns = new ArrayList<>();
      List<Double> plainRuns = new ArrayList<>();
      bench
          .trials()
          .seconds(
              () -> {
                variedRuns.addAll(varied.totals(Trials.ONCE));
                plainRuns.addAll(plain.totals(Trials.ONCE));
              });
      bench.results().add(work, month.label(), Measurement.CISTERN, variedRuns);
      bench.results().add(work, month.label(), baseline, plainRuns);
    }
  }

  /** A bulk load's tasks read whole files, so the town comes as a file for each half of a month. */
  static void bulk(Bench bench) throws Exception {
    Workload month = bench.workload();
    int days = Bench.DAYS / 2;
    Town half = Town.of(bench.meters(), days, Bench.READINGS_PER_DAY);
    List<String> call = new ArrayList<>(List.of("import"));
    for (int part = 0; part < 2; part++) {
      TownFiles files = new TownFiles(bench.scratch().resolve("half" + part));
      LocalDate first = half.firstDay().plusDays((long) part * days);
      files.write(half.startingOn(first, ZoneOffset.UTC), TownFiles.Sort.METER);
      call.add(files.readings().toString());
    }
    try (CisternStore store = bench.cistern("bulk", month)) {
      for (String system : List.of("import", Measurement.CISTERN)) {
        String[] arguments = call.toArray(String[]::new);
        List<Double> runs =
            TWICE.seconds(
                () -> store.reset(List.of()),
                () -> store.run(arguments),
                () -> Workload.check("The count of readings", month.readings(), store.count()));
        bench.results().add(Work.BULK, month.label(), system, runs);
        call.add("--bulk");
      }
    }
  }

  static void scale(Bench bench) throws Exception {
    Workload small = bench.workload();
    Workload large =
        bench.workload(Town.of(TIMES_LARGER * bench.meters(), Bench.DAYS, Bench.READINGS_PER_DAY));
    for (Workload town : List.of(small, large)) {
      String system = town.equals(large) ? Measurement.CISTERN : small.label();
      DoubleUnaryOperator each = seconds -> seconds * 1e9 / town.readings();
      try (Subject subject = new Subject(bench, Product.CISTERN, town)) {
        List<Double> load = subject.load(town.equals(large) ? Trials.ONCE : TWICE);
        bench.results().add(Work.SCALE_IMPORT, large.label(), system, Trials.map(load, each));
        List<Double> bill = subject.totals(town.equals(large) ? TWICE : bench.trials());
        bench.results().add(Work.SCALE_BILL, large.label(), system, Trials.map(bill, each));
      }
    }
  }

  static void accounts(Bench bench) throws Exception {
    int fewer = TIMES_LARGER * bench.meters();
    int more = TIMES_LARGER * fewer;
    for (int accounts : List.of(fewer, more)) {
      Workload town = bench.workload(Town.of(accounts, Bench.DAYS, 1));
      try (Subject subject = new Subject(bench, Product.CISTERN, town)) {
        List<Double> runs = subject.loaded().totals(accounts == more ? Trials.ONCE : TWICE);
        bench
            .results()
            .add(
                Work.ACCOUNTS,
                String.format(Locale.ROOT, "%,d accounts", more),
                accounts == more
                    ? Measurement.CISTERN
                    : String.format(Locale.ROOT, "%,d accounts", fewer),
                Trials.map(runs, seconds -> seconds * 1e6 / accounts));
      }
    }
  }

  /** Each draft is of ten times the meters, read daily, and is approved in one of two ways. */
  static void approve(Bench bench) throws Exception {
    Workload town = bench.workload(Town.of(TIMES_LARGER * bench.meters(), Bench.DAYS, 1));
    try (Subject subject = new Subject(bench, Product.CISTERN, town);
        CisternStore store = bench.cistern(town.name(), town)) {
      subject.loaded();
      String month = "--period=" + YearMonth.from(town.town().firstDay());
      for (Work work : List.of(Work.APPROVE, Work.APPROVE_ONLY)) {
        List<Double> drafts = new ArrayList<>();
        List<Double> approvals =
            TWICE.seconds(
                () -> {
                  store.prepareTotals();
                  drafts.add(
                      Trials.time(
                          () -> store.run("bill", month, "--zone=UTC", "--draft", "--format=csv")));
                },
                work == Work.APPROVE
                    ? () -> store.run("approve", "1", "--out=bills/" + UUID.randomUUID())
                    : () -> new BillingOffice(store.store()).approve(1, Signature.ofThisUser("")),
                () -> {
                  Bills bills = new Bills(store.store());
                  Workload.check(
                      "The count of bills",
                      town.town().meters(),
                      Standing.of(bills, bills.periods().get(0)).billed());
                });
        bench.results().add(work, town.label(), Measurement.CISTERN, approvals);
        bench.results().add(work, town.label(), "the draft's run", drafts);
      }
    }
  }
}
