package io.cistern.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.math.Quantiles;
import io.cistern.benchmark.report.Measurement;
import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.BareClient;
import io.cistern.benchmark.system.CisternStore;
import io.cistern.benchmark.system.PlainHBase;
import io.cistern.benchmark.system.Workload;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.container.TimeSeries;
import io.cistern.keyvalue.KeyValueStore;
import io.cistern.keyvalue.Value;
import io.cistern.town.Town;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Gets and puts of one row, beside the bare HBase client. The two take turns, call by call. */
final class SingleRows {
  private static final int CALLS = 1000;

  /** The JVM optimises a method only after some 15,000 calls. */
  private static final int WARMING_PASSES = 25;

  private static final String ADDRESS = "Plot 17, Sample Town";
  private static final String EMAIL = "household@example.org";

  private interface Call {
    void run(int index) throws Exception;
  }

  record Household(@RowKey String id, String name, String address, String email) {}

  private final Bench bench;

  SingleRows(Bench bench) {
    this.bench = bench;
  }

  void measure() throws Exception {
    readings();
    try (CisternStore own = bench.cistern("rows", bench.workload());
        BareClient bare = new BareClient()) {
      own.reset(List.of());
      collection(own.store().putCollection("HOUSEHOLDS", Household.class), bare);
      keyValue(KeyValueStore.open(own.store(), KeyValueStore.DEFAULT_NAME), bare);
    }
  }

  private void readings() throws Exception {
    Workload town = bench.workload();
    for (Product product : List.of(Product.CISTERN, Product.HBASE)) {
      try (Subject subject = new Subject(bench, product, town)) {
        subject.compacted().settle();
      }
    }
    record Reading(String sensor, Instant time, long tenths) {}
    Random random = new Random(1);
    List<Reading> wanted = new ArrayList<>();
    for (int i = 0; i < CALLS; i++) {
      int meter = random.nextInt(town.town().meters());
      int slot = random.nextInt(town.town().slots());
      Batch one = town.town().readings(meter, slot, slot + 1);
      long tenths = Workload.tenths(one.column(0).getDouble(0));
      wanted.add(new Reading(Town.sensorId(meter), Nanos.toInstant(one.time(0)), tenths));
    }
    try (CisternStore own = bench.cistern(town.name(), town);
        PlainHBase bare = new PlainHBase(town.name(), bench.scratch())) {
      List<TimeSeries<Row>> series = wanted.stream().map(one -> own.series(one.sensor())).toList();
      compare(
          Work.READING_GET,
          town.label(),
          i -> {
            Row row = series.get(i).get(wanted.get(i).time()).orElseThrow();
            expect(wanted.get(i).tenths(), Workload.tenths(row.require("liters", Double.class)));
          },
          i -> {
            Reading one = wanted.get(i);
            expect(
                one.tenths(), Workload.tenths(bare.get(one.sensor(), one.time().getEpochSecond())));
          });
    }
  }

  private void collection(RowCollection<Household> own, BareClient bare) throws Exception {
    Supplier<String> ownKeys = keys("A-");
    Supplier<String> bareKeys = keys("A-");
    compare(
        Work.COLLECTION_PUT,
        "three columns",
        i -> own.put(new Household(ownKeys.get(), text(i), ADDRESS, EMAIL)),
        i -> bare.put(bareKeys.get(), text(i), ADDRESS, EMAIL));
    compare(
        Work.COLLECTION_GET,
        "three columns",
        i -> expect(text(i), own.get("A-" + i).orElseThrow().name()),
        i -> expect(text(i), bare.get("A-" + i)));
  }

  private void keyValue(KeyValueStore own, BareClient bare) throws Exception {
    Supplier<String> ownKeys = keys("k");
    Supplier<String> bareKeys = keys("k");
    compare(
        Work.KEY_VALUE_PUT,
        "a short text",
        i -> own.put(ownKeys.get(), Value.text(text(i))),
        i -> bare.put(bareKeys.get(), text(i)));
    compare(
        Work.KEY_VALUE_GET,
        "a short text",
        i -> expect(Value.text(text(i)), own.get("k" + i).orElseThrow().value()),
        i -> expect(text(i), bare.get("k" + i)));
  }

  private void compare(Work work, String input, Call own, Call bare) throws Exception {
    List<Double> ownRuns = new ArrayList<>();
    List<Double> bareRuns = new ArrayList<>();
    for (int pass = 0; pass <= WARMING_PASSES + bench.trials().warmRuns(); pass++) {
      double[] ownTimes = new double[CALLS];
      double[] bareTimes = new double[CALLS];
      for (int i = 0; i < CALLS; i++) {
        int index = i;
        ownTimes[i] = 1000 * Trials.time(() -> own.run(index));
        bareTimes[i] = 1000 * Trials.time(() -> bare.run(index));
      }
      if (pass == 0 || pass > WARMING_PASSES) {
        ownRuns.add(Quantiles.median().compute(ownTimes));
        bareRuns.add(Quantiles.median().compute(bareTimes));
      }
    }
    bench.results().add(work, input, Measurement.CISTERN, ownRuns);
    bench.results().add(work, input, "bare client", bareRuns);
  }

  /** Each put makes a new row, or the gets would step over a version for every pass. */
  private static Supplier<String> keys(String prefix) {
    AtomicInteger next = new AtomicInteger();
    return () -> prefix + next.getAndIncrement();
  }

  private static String text(int index) {
    return "Household " + index;
  }

  private static void expect(Object expected, Object actual) {
    Preconditions.checkState(expected.equals(actual), "Read %s instead of %s", actual, expected);
  }
}
