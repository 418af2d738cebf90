package io.cistern.benchmark.system;

import com.google.common.base.Preconditions;
import com.google.common.base.Suppliers;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A generated town, as files and in memory, with the answers that every system must give. */
public final class Workload {
  private final Town town;
  private final TownFiles.Sort sort;
  private final TownFiles files;
  private final Supplier<List<Meter>> meters = Suppliers.memoize(this::generate);
  private final Supplier<Long> total = Suppliers.memoize(this::addUp);

  /** Describes a town whose files are kept in a folder below the given one. */
  public Workload(Town town, TownFiles.Sort sort, Path towns) {
    this.town = town;
    this.sort = sort;
    this.files = new TownFiles(towns.resolve(name()));
  }

  public Town town() {
    return town;
  }

  /** Returns a name for tables and folders, which differs from that of any other workload. */
  public String name() {
    return "m%s_d%s_r%s%s%s"
        .formatted(
            town.meters(),
            town.days(),
            town.readingsPerDay(),
            town.noise() ? "_noisy" : "",
            sort == TownFiles.Sort.TIME ? "_by_time" : "");
  }

  public String label() {
    return String.format(Locale.ROOT, "%,d meters", town.meters());
  }

  public long readings() {
    return (long) town.meters() * town.slots();
  }

  /** Returns the files, which are written on first use. */
  public TownFiles files() throws IOException {
    Path whole = files.folder().resolve("whole");
    if (!Files.exists(whole)) {
      files.write(town, sort);
      Files.createFile(whole);
    }
    return files;
  }

  /** Returns the files other than the readings. */
  public TownFiles filesButReadings() throws IOException {
    files.writeAllButReadings(town);
    return files;
  }

  /** Returns the sensors' ids in order. */
  public List<String> sensors() {
    return IntStream.range(0, town.meters()).mapToObj(Town::sensorId).sorted().toList();
  }

  /** Returns the meters in the order of their ids. */
  public List<Meter> inMemory() {
    return meters.get();
  }

  /** Fails unless there is a total for each meter, and they add up to the town's, to 0.1 L. */
  public void checkTotals(List<Double> liters) {
    check("The count of totals", town.meters(), liters.size());
    check(
        "The total in decilitres", total.get(), liters.stream().mapToLong(Workload::tenths).sum());
  }

  /** Fails unless these are the litres of the meter, to 0.1 L. */
  public void checkMeter(int meter, double liters) {
    check(
        "The decilitres of " + Town.sensorId(meter), tenths(town.readings(meter)), tenths(liters));
  }

  public static void check(String what, long expected, long actual) {
    Preconditions.checkState(expected == actual, "%s should be %s, not %s", what, expected, actual);
  }

  public static long tenths(double liters) {
    return Math.round(liters * 10);
  }

  private static long tenths(Batch readings) {
    return DoubleStream.of(values(readings.column(0))).mapToLong(Workload::tenths).sum();
  }

  private long addUp() {
    return IntStream.range(0, town.meters())
        .parallel()
        .mapToLong(i -> tenths(town.readings(i)))
        .sum();
  }

  private List<Meter> generate() {
    long[] seconds =
        LongStream.of(town.readings(0).times()).map(time -> time / Nanos.PER_SECOND).toArray();
    return IntStream.range(0, town.meters())
        .mapToObj(
            i -> {
              Batch all = town.readings(i);
              return new Meter(
                  Town.sensorId(i), seconds, values(all.column(0)), values(all.column(1)));
            })
        .sorted(Comparator.comparing(Meter::id))
        .toList();
  }

  static double[] values(Vector column) {
    double[] values = new double[column.size()];
    Arrays.setAll(values, column::getDouble);
    return values;
  }
}
