package io.cistern.benchmark;

import io.cistern.TimeRange;
import io.cistern.benchmark.report.Measurement;
import io.cistern.benchmark.system.Contender;
import io.cistern.benchmark.system.DuckDb;
import io.cistern.benchmark.system.OpenTsdb;
import io.cistern.benchmark.system.Phoenix;
import io.cistern.benchmark.system.PlainHBase;
import io.cistern.benchmark.system.Workload;

/** The systems that can be measured. */
enum Product {
  CISTERN(Measurement.CISTERN),
  HBASE("HBase"),
  PHOENIX("Phoenix"),
  OPENTSDB("OpenTSDB"),
  DUCKDB(Measurement.DUCKDB);

  final String label;

  Product(String label) {
    this.label = label;
  }

  /** Opens this system's table of the given name, which need not exist yet. */
  Contender open(Bench bench, String name, Workload workload) throws Exception {
    TimeRange range = workload.town().range();
    return switch (this) {
      case CISTERN -> bench.cistern(name, workload);
      case HBASE -> new PlainHBase(name, bench.scratch());
      case PHOENIX -> new Phoenix(name);
      case OPENTSDB -> new OpenTsdb(name, range.from(), range.to());
      case DUCKDB -> new DuckDb(bench.work().resolve(name + ".duckdb"));
    };
  }

  /** Cistern must do with 2 GB. The others hold their input in memory, and get more. */
  String heap() {
    return this == CISTERN ? "-Xmx2g" : "-Xmx6g";
  }
}
