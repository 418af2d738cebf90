package io.cistern.benchmark;

import io.cistern.benchmark.report.Results;
import io.cistern.benchmark.system.CisternStore;
import io.cistern.benchmark.system.Workload;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What a row of the table works with. */
record Bench(
    Path home, Path work, int meters, Trials trials, Results results, Optional<Path> realData) {
  static final int DAYS = 30;
  static final int READINGS_PER_DAY = 96;
  private static final int MOST_LIVE_METERS = 2000;

  Workload workload() {
    return workload(Town.of(meters, DAYS, READINGS_PER_DAY));
  }

  /** Returns the town that is fed live. */
  Workload liveWorkload() {
    return workload(Town.of(Math.min(meters, MOST_LIVE_METERS), DAYS, READINGS_PER_DAY));
  }

  Workload workload(Town town) {
    return workload(town, TownFiles.Sort.METER);
  }

  Workload workload(Town town, TownFiles.Sort sort) {
    return new Workload(town, sort, work.resolve("towns"));
  }

  CisternStore cistern(String name, Workload workload) throws IOException {
    return new CisternStore(name, work.resolve("conf"), workload);
  }

  Path scratch() {
    return work.resolve("tmp");
  }

  /** Does a step unless an earlier run on this work folder finished it. */
  void once(String name, Trials.Step step) throws Exception {
    if (!Files.exists(mark(name))) {
      step.run();
      Files.createFile(mark(name));
    }
  }

  /** Forgets that a step was done. */
  void undo(String name) throws IOException {
    Files.deleteIfExists(mark(name));
  }

  /** Marks are kept with HDFS's files, so that whatever deletes the tables deletes them too. */
  private Path mark(String name) throws IOException {
    return Files.createDirectories(work.resolve("hdfs/done")).resolve(name);
  }
}
