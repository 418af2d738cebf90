package io.cistern.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.ConditionalChange;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Which bulk loads were committed, and when: a row of the catalog table for each. Thread-safe. */
final class BulkLoads {
  /** The arrival of a load that may yet be committed. */
  static final long PENDING = -1;

  /** The arrival of a load that never will be. */
  static final long ABORTED = -2;

  private static final String TABLE = Catalog.TABLE.name();
  private static final String FAMILY = Catalog.TABLE.families().get(0).name();
  private static final String OUTCOME = "outcome";
  private static final String COMMITTED = "committed";

  private final Storage storage;
  private final Map<String, Long> decided = new ConcurrentHashMap<>();

  BulkLoads(Storage storage) {
    this.storage = storage;
  }

  /** Returns the commit time in epoch milliseconds, {@link #PENDING} or {@link #ABORTED}. */
  long arrival(String load) {
    long arrival = decided.containsKey(load) ? decided.get(load) : read(load);
    if (arrival != PENDING) {
      decided.put(load, arrival);
    }
    return arrival;
  }

  /** Decides a load, unless that was done before, and returns whether it is now committed. */
  boolean decide(String load, boolean commit) {
    Cell outcome = Cell.of(FAMILY, OUTCOME, (commit ? COMMITTED : "aborted").getBytes(UTF_8));
    RowChange change = RowChange.put(key(load), List.of(outcome));
    storage.writeIf(TABLE, List.of(new ConditionalChange(FAMILY, OUTCOME, new byte[0], change)));
    return arrival(load) >= 0;
  }

  private long read(String load) {
    return storage
        .get(TABLE, List.of(key(load)), CellQuery.LATEST)
        .get(0)
        .latest(FAMILY, OUTCOME)
        .map(cell -> new String(cell.value(), UTF_8).equals(COMMITTED) ? cell.timestamp() : ABORTED)
        .orElse(PENDING);
  }

  private static byte[] key(String load) {
    return ("#load " + load).getBytes(UTF_8);
  }
}
