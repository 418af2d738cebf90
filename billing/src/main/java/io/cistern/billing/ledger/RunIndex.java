package io.cistern.billing.ledger;

import com.google.common.base.Splitter;
import io.cistern.account.VersionedCollections;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Run;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The runs that had committed when it was created, found by period, at a cost that does not grow
 * with their number. Older runs come from the BILL_PERIODS collection, which is only an index, and
 * the latest from the {@link RunLog} itself. Thread-safe.
 */
public final class RunIndex {
  public static final String CONTAINER = "BILL_PERIODS";

  /** In place of a number: the rows are a draft's, which nobody may see and nobody may remove. */
  static final long DRAFTED = 0;

  /** How many runs may wait to be indexed, so that most runs write nothing here. */
  private static final int MAX_WAITING = 16;

  /** The row that says up to which run the index is whole. It is written last. */
  private static final String THROUGH = "through";

  /** A row for each period, named by its end first, with the number of its first run. */
  private static final String PERIOD = "period";

  /** A row for each period and run, with the tokens of that run's rows in BILLS. */
  private static final String RUN = "run";

  private static final Schema SCHEMA =
      new Schema(
          List.of(
              Column.of("kind", ColumnType.STRING),
              Column.of("name", ColumnType.STRING),
              Column.of("position", ColumnType.LONG),
              Column.of("number", ColumnType.LONG),
              Column.of("tokens", ColumnType.STRING),
              Column.of("issues", ColumnType.BOOLEAN)),
          3);

  private final Store store;
  private final long indexed;
  private final List<Run> latest;
  private final Map<BillingPeriod, Map<String, Long>> numbers = new ConcurrentHashMap<>();

  /** Sees the runs up to a number, or all that there are if they are fewer. */
  RunIndex(Store store, long limit) {
    this.store = store;
    RunLog log = new RunLog(store);
    Optional<Row> through = scan(store, KeyRange.equalTo(Key.of(THROUGH))).stream().findFirst();
    long claimed = through.map(RunIndex::number).orElse(0L);
    List<Run> runs = log.between(claimed, Math.max(claimed, limit));
    // An index that outlived the BILL_RUNS that it was made from says nothing.
    boolean valid =
        through.isPresent()
            && !runs.isEmpty()
            && runs.get(0).token().equals(through.get().get("tokens"));
    this.indexed = valid ? Math.min(claimed, limit) : 0;
    this.latest =
        valid ? runs.subList(1, runs.size()) : claimed == 0 ? runs : log.between(1, limit);
  }

  long lastRun() {
    return latest.isEmpty() ? indexed : latest.get(latest.size() - 1).number();
  }

  /** Returns the periods that end on a day or later, oldest first. */
  List<BillingPeriod> periodsEndingFrom(LocalDate day) {
    SortedSet<BillingPeriod> periods = new TreeSet<>();
    latest.stream().filter(Run::issues).forEach(run -> periods.addAll(run.periods()));
    periods.removeIf(period -> period.to().isBefore(day));
    if (indexed > 0) {
      for (Row row :
          scan(store, KeyRange.between(Key.of(PERIOD, day.toString()), Key.of(PERIOD, "~")))) {
        if (number(row) <= indexed) {
          String name = row.require("name", String.class);
          periods.add(BillingPeriod.fromKey(name.substring(name.indexOf(' ') + 1)));
        }
      }
    }
    return List.copyOf(periods);
  }

  /** Returns the number of the run behind each token that a period's committed rows may have. */
  Map<String, Long> numbersIn(BillingPeriod period) {
    return numbers.computeIfAbsent(period, this::findNumbers);
  }

  /** Indexes the latest runs if they are many. Several processes may do so at once. */
  void catchUp() {
    if (latest.size() < MAX_WAITING) {
      return;
    }
    RowCollection<Row> rows = store.putCollection(ContainerInfo.collection(CONTAINER, SCHEMA));
    Set<BillingPeriod> known = new HashSet<>(periodsIndexed());
    List<Row> entries = new ArrayList<>();
    for (Run run : latest) {
      for (BillingPeriod period : run.periods()) {
        String tokens = String.join(" ", run.rowTokens());
        entries.add(
            SCHEMA.row(RUN, period.key(), run.number(), run.number(), tokens, run.issues()));
        if (run.issues() && known.add(period)) {
          entries.add(
              SCHEMA.row(PERIOD, period.to() + " " + period.key(), 0L, run.number(), null, null));
        }
      }
    }
    rows.putAll(entries);
    Run last = latest.get(latest.size() - 1);
    rows.put(SCHEMA.row(THROUGH, "", 0L, last.number(), last.token(), null));
  }

  /** Returns those of the latest runs' periods that an indexed run has billed. */
  private List<BillingPeriod> periodsIndexed() {
    return latest.stream()
        .flatMap(run -> run.periods().stream())
        .distinct()
        .filter(
            period ->
                numbersIn(period).values().stream()
                    .anyMatch(number -> number != DRAFTED && number <= indexed))
        .toList();
  }

  private Map<String, Long> findNumbers(BillingPeriod period) {
    Map<String, Long> found = new HashMap<>();
    if (indexed > 0) {
      for (Row row : scan(store, KeyRange.equalTo(Key.of(RUN, period.key())))) {
        if (number(row) <= indexed && row.get("tokens") instanceof String tokens) {
          long number = row.require("issues", Boolean.class) ? number(row) : DRAFTED;
          Splitter.on(' ').split(tokens).forEach(token -> found.put(token, number));
        }
      }
    }
    for (Run run : latest) {
      if (run.periods().contains(period)) {
        run.rowTokens().forEach(token -> found.put(token, run.issues() ? run.number() : DRAFTED));
      }
    }
    return found;
  }

  private static long number(Row row) {
    return row.require("number", Long.class);
  }

  private static List<Row> scan(Store store, KeyRange range) {
    return VersionedCollections.find(store, CONTAINER, Optional.empty())
        .map(rows -> rows.scan(range).toList())
        .orElse(List.of());
  }
}
