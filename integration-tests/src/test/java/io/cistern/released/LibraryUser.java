package io.cistern.released;

import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.ColumnType;
import io.cistern.column.Wkt;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.container.Version;
import io.cistern.hbase.Cistern;
import io.cistern.keyvalue.KeyValueStore;
import io.cistern.keyvalue.Value;
import io.cistern.wide.WideTable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes and reads what only the Java API can. {@code write.sh} runs this file on a release's jars,
 * and the test runs it on today's code.
 */
public final class LibraryUser {
  private static final Instant START = Instant.parse("2024-06-01T00:00:00Z");

  record Live(@RowKey Instant time, Double liters, Double psi) {}

  record Event(
      @RowKey Instant time,
      boolean open,
      byte code,
      short level,
      int turns,
      long pulses,
      float volts,
      String note,
      Instant seen,
      List<Integer> samples,
      byte[] photo,
      Wkt place) {}

  private LibraryUser() {}

  /** Takes a step, which is {@code first}, {@code second} or {@code read}, and a data folder. */
  public static void main(String[] arguments) {
    try (Store store = Cistern.builder().data(Path.of(arguments[1])).open()) {
      switch (arguments[0]) {
        case "first" -> writeBeforePacking(store);
        case "second" -> writeAfterPacking(store);
        default -> read(store).forEach(System.out::println);
      }
    }
  }

  private static void writeBeforePacking(Store store) {
    TimeSeries<Live> live = store.putTimeSeries("LIVE", Live.class);
    IntStream.range(0, 30).forEach(n -> live.put(new Live(minute(n), n / 10.0, 60.0 + n)));
    live.put(new Live(minute(3), 999.0, null));
    live.put(new Live(minute(3), 0.3, null));
    live.remove(new TimeRange(minute(20), minute(25)));

    store
        .putTimeSeries("FAST", Live.class)
        .putAll(
            IntStream.range(0, 200)
                .mapToObj(n -> new Live(START.plusMillis(50L * n), Math.sqrt(n), null))
                .toList());
    store
        .putTimeSeries("EVENTS", Event.class)
        .put(
            new Event(
                START.plusNanos(1),
                true,
                (byte) -7,
                (short) 300,
                70_000,
                Long.MIN_VALUE,
                1.5f,
                "Peñón",
                minute(9),
                List.of(1, 2),
                new byte[] {0, -1},
                Wkt.of("POINT (1 2)")));

    Schema schema =
        Schema.keyed(
            Column.of("id", ColumnType.STRING),
            Column.of("zone", ColumnType.STRING),
            Column.of("place", ColumnType.GEOMETRY));
    RowCollection<Row> valves =
        store.putCollection(ContainerInfo.collection("VALVES", schema).withVersions(10));
    valves.createIndex("by_zone", "zone");
    valves.createIndex("by_place", "place");
    for (int n = 1; n <= 4; n++) {
      valves.put(schema.row("V-" + n, "north", Wkt.of("POINT (" + n + " " + n + ")")));
    }
    valves.put(schema.row("V-2", "south", Wkt.of("POINT (9 9)")));
    valves.remove("V-3");

    KeyValueStore notes = KeyValueStore.open(store, "NOTES");
    notes.put("m1", Value.text("pit"));
    notes.put("m1", Value.json("{\"tags\": [\"pit\", \"dog\"]}"));
    visits(store).put(Key.of("m1", START), Value.bytes(new byte[] {1, 2, 3}));

    WideTable school = WideTable.create(store, "school", "Students");
    school.row("1").put("Students:Name", "Student 1");
    school.row("1").put("Students:Name", "Student One");

    store.putTimeSeries("DROPPED", Live.class).put(new Live(START, 1.0, 2.0));
    store.containers().drop("DROPPED");
  }

  private static void writeAfterPacking(Store store) {
    TimeSeries<Live> live = store.timeSeries("LIVE", Live.class);
    live.put(new Live(minute(3), 5.0, null));
    live.put(new Live(minute(21), 2.1, 1.0));
    store.containers().renameColumn("LIVE", "liters", "volume");
    store.containers().dropColumn("LIVE", "psi");
    store.containers().addColumn("LIVE", Column.of("psi", ColumnType.STRING));
  }

  /** Returns a line for each answer. */
  static List<String> read(Store store) {
    List<String> lines = new ArrayList<>();
    TimeSeries<Row> live = store.timeSeries("LIVE");
    for (int n : List.of(0, 3, 21, 22)) {
      for (Version<Row> version : live.history(minute(n))) {
        lines.add("LIVE " + describe(version));
        lines.add("LIVE then " + live.asOf(version.arrival()).scan(TimeRange.ALL).toList());
      }
    }
    RowCollection<Row> valves = store.collection("VALVES");
    for (String id : List.of("V-1", "V-2", "V-3")) {
      for (Version<Row> version : valves.history(id)) {
        lines.add("VALVES " + describe(version));
        lines.add("VALVES then " + valves.asOf(version.arrival()).scan(KeyRange.ALL).toList());
      }
    }
    lines.add("north " + valves.scanIndex("by_zone", KeyRange.equalTo("north")).toList());
    Wkt area = Wkt.of("POLYGON ((8 8, 10 8, 10 10, 8 10, 8 8))");
    lines.add("area " + valves.scanIntersecting("by_place", area).toList());
    KeyValueStore.open(store, "NOTES")
        .get("m1")
        .ifPresent(item -> lines.add("NOTES " + item.value() + " " + item.version()));
    visits(store).query("m1", Order.ASCENDING).forEach(item -> lines.add("VISITS " + item.value()));
    WideTable.open(store, "school")
        .row("1")
        .history("Students:Name")
        .forEach(cell -> lines.add("school " + cell.time() + " " + cell.text()));
    return lines;
  }

  private static KeyValueStore visits(Store store) {
    return KeyValueStore.open(
        store,
        "VISITS",
        Column.of("meter", ColumnType.STRING),
        Column.of("at", ColumnType.TIMESTAMP));
  }

  private static String describe(Version<Row> version) {
    return version.arrival() + " " + version.writer() + " " + version.row().map(Row::values);
  }

  private static Instant minute(int n) {
    return START.plusSeconds(60L * n);
  }
}
