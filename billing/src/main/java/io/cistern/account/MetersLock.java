package io.cistern.account;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Key;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.internal.storage.Tokens;
import java.time.Duration;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * Lets one writer at a time change METERS, or accounts with dates. A sensor's links are several
 * rows, which no conditional write covers, so two imports that both read before either wrote would
 * lose one's link. The turn is a row of METER_LINKS, and that of a killed writer runs out.
 */
final class MetersLock {
  private static final Duration LEASE = Duration.ofSeconds(30);
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final String HOLDER = "holder";
  private static final Key KEY = Key.of("turn", "", "");
  private static final Schema SCHEMA =
      new Schema(
          Stream.concat(
                  LinkIndex.SCHEMA.columns().stream(),
                  Stream.of(Column.of(HOLDER, ColumnType.STRING)))
              .toList(),
          LinkIndex.SCHEMA.keyCount());

  private MetersLock() {}

  /** Does some work of a few seconds when no other writer does, and returns its result. */
  static int take(Store store, IntSupplier work) {
    RowCollection<Row> rows =
        store.putCollection(ContainerInfo.collection(LinkIndex.CONTAINER, SCHEMA));
    String token = Tokens.random();
    await(rows, token);
    int result;
    boolean kept;
    try {
      result = work.getAsInt();
    } finally {
      kept = rows.removeIf(KEY, row -> token.equals(row.get(HOLDER)));
    }
    if (!kept) {
      throw new CisternException(
          "Cannot be sure of the meters and accounts: this import stalled, and another ran meanwhile. Import both files again");
    }
    return result;
  }

  /** Times the lease on this process's own clock, from when it first saw the holder. */
  private static void await(RowCollection<Row> rows, String token) {
    Row own = SCHEMA.row("turn", "", "", token);
    Object seen = null;
    Stopwatch waiting = Stopwatch.createStarted();
    while (!rows.putIfAbsent(own)) {
      Object holder = rows.get(KEY).map(row -> row.get(HOLDER)).orElse("");
      if (holder.equals(token)) {
        return;
      } else if (!holder.equals(seen)) {
        seen = holder;
        waiting.reset().start();
      } else if (waiting.elapsed().compareTo(LEASE) > 0
          && rows.putIf(own, row -> holder.equals(row.get(HOLDER)))) {
        return;
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }
}
