package io.cistern.town;

import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.output.ValueText;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes generated readings, whose ids and numbers never need quoting, as CSV. */
final class ReadingsCsv implements Closeable {
  private static final int FLUSH_CHARS = 1 << 16;
  private static final int CACHED_TIMES = 65_521;

  private final OutputStream out;
  private final StringBuilder text = new StringBuilder();
  // Meters share their times, and formatting one costs more than the rest of a line.
  private final long[] cachedTimes = new long[CACHED_TIMES];
  private final @Nullable String[] cachedTexts = new String[CACHED_TIMES];

  ReadingsCsv(Path file, String valueColumns) throws IOException {
    out = Files.newOutputStream(file);
    text.append("sensor_id,timestamp,").append(valueColumns).append('\n');
  }

  void write(String sensor, Batch readings) throws IOException {
    for (int row = 0; row < readings.size(); row++) {
      write(sensor, readings, row);
    }
  }

  void write(String sensor, Batch readings, int row) throws IOException {
    text.append(sensor).append(',').append(time(readings.time(row)));
    for (Vector column : readings.columns()) {
      text.append(',').append(ValueText.of(column.getDouble(row)));
    }
    text.append('\n');
    if (text.length() >= FLUSH_CHARS) {
      flush();
    }
  }

  private String time(long nanos) {
    int place = Math.floorMod(nanos, CACHED_TIMES);
    String known = cachedTexts[place];
    if (known == null || cachedTimes[place] != nanos) {
      known = Nanos.toInstant(nanos).toString();
      cachedTexts[place] = known;
      cachedTimes[place] = nanos;
    }
    return known;
  }

  private void flush() throws IOException {
    out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    text.setLength(0);
  }

  @Override
  public void close() throws IOException {
    try (out) {
      flush();
    }
  }
}
