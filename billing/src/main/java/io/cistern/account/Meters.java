package io.cistern.account;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import io.cistern.Cursor;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Sensors;
import io.cistern.container.Store;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The METERS collection, which keeps every version. Thread-safe. */
public final class Meters {
  public static final String CONTAINER = "METERS";

  private static final int PAGE = 2000;
  private static final int KEY_COLUMNS = 2;
  private static final Schema SCHEMA =
      new Schema(
          Stream.concat(
                  Stream.of(
                      Column.of("sensor_key", ColumnType.STRING),
                      Column.of("position", ColumnType.INT)),
                  Meter.COLUMNS.stream().map(name -> Column.of(name, ColumnType.STRING)))
              .toList(),
          KEY_COLUMNS);

  private final Store store;
  private final Optional<Instant> asOf;

  public Meters(Store store) {
    this(store, Optional.empty());
  }

  private Meters(Store store, Optional<Instant> asOf) {
    this.store = store;
    this.asOf = asOf;
  }

  /** Returns a view that reads the meters as they were. */
  public Meters asOf(Instant time) {
    return new Meters(store, Optional.of(time));
  }

  /** Stores meters as a file with every column would. */
  public void putAll(List<Meter> meters) {
    putAll(meters, Meter.COLUMNS);
  }

  /**
   * Stores the rows of a file; all those of one sensor must come in one call. Columns that the file
   * lacks keep their stored values. A link replaces its sensor's stored links of the same account
   * or of the same span, and leaves the others. Rows that change nothing get no new version.
   *
   * @param columns the file's columns, named as for {@link Meter#parse}
   * @return how many of the rows are of sensors that changed
   */
  public int putAll(List<Meter> meters, Collection<String> columns) {
    int count = 0;
    Set<String> given = new HashSet<>();
    columns.forEach(name -> Meter.columnFor(name).ifPresent(given::add));
    RowCollection<Row> rows = VersionedCollections.put(store, CONTAINER, SCHEMA);
    ListMultimap<String, Meter> bySensor =
        Multimaps.index(meters, meter -> Sensors.key(meter.sensorId()));
    for (List<String> sensors : Iterables.partition(bySensor.keySet(), PAGE)) {
      count += MetersLock.take(store, () -> merge(sensors, bySensor, given, rows));
    }
    return count;
  }

  private int merge(
      List<String> sensors,
      ListMultimap<String, Meter> bySensor,
      Set<String> given,
      RowCollection<Row> rows) {
    int count = 0;
    ListMultimap<String, Meter> stored = new Meters(store).ofSensors(sensors);
    List<Meter> changed = new ArrayList<>();
    List<Row> puts = new ArrayList<>();
    List<Key> spare = new ArrayList<>();
    for (String sensor : sensors) {
      List<Meter> before = stored.get(sensor);
      List<Meter> after = MeterMerge.merge(before, bySensor.get(sensor), given);
      if (!ImmutableMultiset.copyOf(after).equals(ImmutableMultiset.copyOf(before))) {
        changed.addAll(after);
        count += bySensor.get(sensor).size();
        IntStream.range(0, after.size()).forEach(i -> puts.add(write(sensor, i, after.get(i))));
        IntStream.range(after.size(), before.size()).forEach(i -> spare.add(Key.of(sensor, i)));
      }
    }
    new LinkIndex(store).addLinks(changed);
    rows.putAll(puts);
    rows.removeAll(spare);
    return count;
  }

  /** Returns a sensor's rows, or its {@link Meter#standard} meter if it has none. */
  public List<Meter> ofSensor(String sensorId) {
    List<Meter> rows = ofSensors(List.of(sensorId)).get(Sensors.key(sensorId));
    return rows.isEmpty() ? List.of(Meter.standard(sensorId)) : rows;
  }

  /** Returns every row, by rising {@link Sensors#key}. */
  public Cursor<Meter> scan() {
    return VersionedCollections.find(store, CONTAINER, asOf)
        .map(rows -> rows.scan(KeyRange.ALL).map(Meters::read))
        .orElseGet(() -> Cursor.of(List.of()));
  }

  /** Removes a sensor's rows, whoever uses them, and returns their count. Their history stays. */
  public int remove(String sensorId) {
    String sensor = Sensors.key(sensorId);
    return MetersLock.take(
        store,
        () -> {
          int count = new Meters(store).ofSensors(List.of(sensor)).size();
          store
              .collection(CONTAINER)
              .removeAll(IntStream.range(0, count).mapToObj(i -> Key.of(sensor, i)).toList());
          return count;
        });
  }

  /** Returns the stored rows of many sensors, by {@link Sensors#key}, in one scan. */
  public ListMultimap<String, Meter> ofSensors(Collection<String> sensorIds) {
    ListMultimap<String, Meter> found = ArrayListMultimap.create(sensorIds.size(), 1);
    VersionedCollections.find(store, CONTAINER, asOf)
        .ifPresent(
            rows ->
                rows.scan(
                        sensorIds.stream()
                            .map(id -> KeyRange.equalTo(Key.of(Sensors.key(id))))
                            .toList())
                    .forEach(row -> found.put(String.valueOf(row.get(0)), read(row))));
    return found;
  }

  /**
   * Returns the meters of each account, by its id; each serves it for its {@link Meter#span}. They
   * are the rows that name the account, and for a listed sensor without such a row, the sensor
   * while it is listed, or for the spans of its rows that name nobody.
   */
  public ListMultimap<String, Meter> ofAccounts(Collection<Account> accounts) {
    SetMultimap<String, String> named =
        store.containers().find(CONTAINER).isEmpty()
            ? ImmutableSetMultimap.of()
            : new LinkIndex(store)
                .sensorsNaming(accounts.stream().map(Account::id).collect(Collectors.toSet()));
    Set<String> sensors = new HashSet<>(named.values());
    accounts.forEach(account -> sensors.addAll(account.sensorsEver()));
    ListMultimap<String, Meter> rows = ofSensors(sensors);
    ListMultimap<String, Meter> found = ArrayListMultimap.create(accounts.size(), 1);
    for (Account account : accounts) {
      Map<String, String> listed = new HashMap<>();
      account.sensorsEver().forEach(id -> listed.putIfAbsent(Sensors.key(id), id));
      for (String key : new TreeSet<>(Sets.union(listed.keySet(), named.get(account.id())))) {
        found.putAll(account.id(), serving(account, rows.get(key), listed.get(key)));
      }
    }
    return found;
  }

  private static List<Meter> serving(Account account, List<Meter> rows, @Nullable String listedAs) {
    if (rows.isEmpty()) {
      return listedAs == null ? List.of() : whileListed(account, List.of(Meter.standard(listedAs)));
    }
    List<Meter> own = rows.stream().filter(row -> row.accountId().equals(account.id())).toList();
    if (!own.isEmpty() || listedAs == null) {
      return own;
    }
    List<Meter> open = rows.stream().filter(row -> row.accountId().isEmpty()).toList();
    return whileListed(
        account, open.isEmpty() ? List.of(rows.get(rows.size() - 1).unlinked()) : open);
  }

  /** Cuts one sensor's meters to the days on which an account's dated rows list it. */
  private static List<Meter> whileListed(Account account, List<Meter> meters) {
    if (account.earlier().isEmpty()) {
      return meters;
    }
    String key = Sensors.key(meters.get(0).sensorId());
    RangeSet<LocalDate> listed = TreeRangeSet.create();
    for (Account.Spell spell : account.spells(LocalDate.MIN, LocalDate.MAX)) {
      if (Lists.transform(spell.account().sensorIds(), Sensors::key).contains(key)) {
        listed.add(Range.closedOpen(spell.from(), spell.to()));
      }
    }
    return listed.asRanges().stream()
        .flatMap(days -> meters.stream().flatMap(meter -> meter.within(days).stream()))
        .toList();
  }

  private static Row write(String sensorKey, int position, Meter meter) {
    @Nullable Object[] values = new Object[SCHEMA.size()];
    values[0] = sensorKey;
    values[1] = position;
    meter.fields().forEach((column, text) -> values[SCHEMA.require(column)] = text);
    return SCHEMA.row(values);
  }

  private static Meter read(Row row) {
    Map<String, String> fields = new LinkedHashMap<>();
    for (int i = KEY_COLUMNS; i < row.schema().size(); i++) {
      if (row.get(i) instanceof String text) {
        fields.put(row.schema().column(i).name(), text);
      }
    }
    return Meter.parse(fields);
  }
}
