package io.cistern.ingest.stage;

import io.cistern.column.Nanos;
import io.cistern.container.Column;
import io.cistern.ingest.Rejection;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One sensor's readings that have been gathered and not yet written. */
public final class SensorRows {
  private final String sensor;
  private final List<Column> columns;
  private final Optional<ZoneId> zone;
  private RowBuffer rows;
  private Map<Instant, RepeatedHourRows> hours = Map.of();
  private @Nullable RepeatedHourRows lastHour;
  private long lastTime = RepeatedHourRows.NONE;

  public SensorRows(String sensor, List<Column> columns, Optional<ZoneId> zone) {
    this.sensor = sensor;
    this.columns = columns;
    this.zone = zone;
    this.rows = new RowBuffer(columns);
  }

  public String sensor() {
    return sensor;
  }

  int size() {
    return rows.size();
  }

  /** Makes room for this many rows, before the first comes. */
  void expect(int count) {
    rows.expect(count);
  }

  /** Starts the file's next row for this sensor, and returns the buffer for its values. */
  RowBuffer begin(long time, boolean repeated, long line) {
    RowBuffer target = rows;
    if (repeated) {
      lastHour = hourOf(time);
      target = lastHour.rows();
    } else {
      if (lastHour != null) {
        lastHour.followedBy(time);
        lastHour = null;
      }
      lastTime = time;
    }
    target.begin(time, line);
    return target;
  }

  private RepeatedHourRows hourOf(long time) {
    ZoneOffsetTransition change =
        zone.orElseThrow().getRules().nextTransition(Nanos.toInstant(time));
    if (hours.isEmpty()) {
      hours = new LinkedHashMap<>();
    }
    return hours.computeIfAbsent(
        change.getInstant(), at -> new RepeatedHourRows(change, columns, lastTime));
  }

  /** Settles the repeated hours, once every row has come. Returns how many rows were repeats. */
  long settle(boolean channels, Consumer<Rejection> rejections) {
    long repeats = 0;
    for (RepeatedHourRows hour : hours.values()) {
      for (RowBuffer channel : channels ? hour.rows().byChannel() : List.of(hour.rows())) {
        repeats += hour.settle(sensor, channel, rows, rejections);
      }
    }
    return repeats;
  }

  /** Hands over the rows whose times are settled. */
  public RowBuffer take() {
    RowBuffer taken = rows;
    rows = new RowBuffer(columns);
    return taken;
  }
}
