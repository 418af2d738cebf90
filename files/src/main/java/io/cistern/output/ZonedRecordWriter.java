package io.cistern.output;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows every instant as the local time of a zone, with its offset. */
public final class ZonedRecordWriter implements RecordWriter {
  /** Windows repeat for every sensor, and formatting a time costs more than the rest of a row. */
  private static final int MOST_REMEMBERED = 10_000;

  private final RecordWriter out;
  private final ZoneId zone;
  private final Map<Instant, String> texts = new HashMap<>();

  public ZonedRecordWriter(RecordWriter out, ZoneId zone) {
    this.out = out;
    this.zone = zone;
  }

  @Override
  public void write(List<? extends @Nullable Object> values) {
    List<@Nullable Object> local = new ArrayList<>(values.size());
    for (Object value : values) {
      local.add(value instanceof Instant time ? textOf(time) : value);
    }
    out.write(local);
  }

  @Override
  public void close() {
    out.close();
  }

  private String textOf(Instant time) {
    if (texts.size() == MOST_REMEMBERED) {
      texts.clear();
    }
    return texts.computeIfAbsent(time, absent -> ValueText.of(time.atZone(zone)));
  }
}
