package io.cistern.benchmark;

import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.Workload;
import java.util.List;

/** The rows in which every system does the same work. */
final class SideBySide {
  private SideBySide() {}

  static void load(Bench bench, Product product) throws Exception {
    Workload town = bench.workload();
    try (Subject subject = new Subject(bench, product, town)) {
      List<Double> rates = Trials.map(subject.load(bench.trials()), time -> town.readings() / time);
      bench.results().add(Work.IMPORT, town.label(), product.label, rates);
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
      Subject ready = product == Product.CISTERN ? subject.loaded() : subject.compacted();
      bench.results().add(Work.BILL, town.label(), product.label, ready.totals(bench.trials()));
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
