package io.cistern.benchmark;

import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.Database;
import io.cistern.benchmark.system.Queryable;
import io.cistern.benchmark.system.Question;
import io.cistern.benchmark.system.Workload;
import java.time.Duration;
import java.util.List;

/** The rows in which every system does the same work. */
final class SideBySide {
  private static final Duration IDLE = Duration.ofSeconds(22);

  private SideBySide() {}

  static void prepare(Bench bench, Product product) throws Exception {
    Workload town = bench.workload();
    town.truth();
    try (Subject subject = new Subject(bench, product, town)) {
      subject.compacted();
    }
  }

  static void load(Bench bench, Product product) throws Exception {
    Workload town = bench.workload();
    try (Subject subject = new Subject(bench, product, town)) {
      bench.results().add(Work.IMPORT, town.label(), product.label, subject.load(bench.trials()));
      if (subject.system(Database.class) instanceof Queryable table) {
        table.prepareQueries();
        town.checkTotals(table.ask(Question.SUM_PER_METER).numbers());
      }
      subject.settle();
    }
  }

  static void size(Bench bench, Product product) throws Exception {
    Workload town = bench.workload();
    try (Subject subject = new Subject(bench, product, town)) {
      List<Double> size = List.of(subject.compacted().bytesPerReading());
      bench.results().add(Work.SIZE, town.label(), product.label, size);
    }
  }

  static void bill(Bench bench, Product product) throws Exception {
    Workload town = bench.workload();
    try (Subject subject = new Subject(bench, product, town)) {
      if (!Product.OWN.contains(product)) {
        subject.compacted();
      } else {
        List<Double> first = List.of(subject.loaded().firstTotals());
        bench.results().add(Work.FIRST_BILL, town.label(), product.label, first);
        // An embedded store's warm process makes its dry runs now, and not beside the timed runs.
        Thread.sleep(product == Product.EMBEDDED ? IDLE.toMillis() : 0);
      }
      List<Double> runs = subject.loaded().totals(bench.trials());
      bench.results().add(Work.BILL, town.label(), product.label, runs);
    }
  }

  static void month(Bench bench, Product product) throws Exception {
    Workload town = bench.workload();
    try (Subject subject = new Subject(bench, product, town)) {
      bench.results().add(Work.MONTH, town.label(), product.label, subject.compacted().months());
    }
  }

  static void feed(Bench bench, Product product) throws Exception {
    Workload town = bench.liveWorkload();
    try (Subject subject = new Subject(bench, product, town, "feed")) {
      bench.results().add(Work.FEED, town.label(), product.label, subject.feed());
    }
  }
}
