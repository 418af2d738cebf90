package io.cistern.benchmark.system;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** One system's table of readings. Every write is durable when its method returns. */
public interface Contender extends AutoCloseable {
  /** Returns whether {@link #load} takes the readings from memory rather than from the file. */
  default boolean fedFromMemory() {
    return true;
  }

  /** Makes the table anew and empty, ready for these sensors, which are in order. */
  void reset(List<String> sensors) throws Exception;

  void load(Workload input) throws Exception;

  /** Writes the reading at this position of every meter. */
  void feed(List<Meter> meters, int position) throws Exception;

  /** Writes out what is in memory, and compacts it as far as the system can. */
  void compact() throws Exception;

  long bytesOnDisk() throws Exception;

  /** Drops the table's blocks from the server's cache. */
  void evict() throws Exception;

  /** Does what must come before each run of {@link #totals}, and is not part of it. */
  default void prepareTotals() throws IOException {}

  /** Returns the litres of each meter, in no order. */
  List<Double> totals() throws Exception;

  /** Reads all of one meter's readings, with both values, and returns its litres. */
  double read(String sensor) throws Exception;

  @Override
  void close() throws IOException, SQLException;
}
