package io.cistern.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.internal.storage.Cell;
import java.time.Instant;

/**
 * One version of a column.
 *
 * @param column {@code family:qualifier}
 * @param time when the server received it
 */
public record WideCell(String column, Instant time, byte[] value) {
  static WideCell of(Cell cell) {
    return new WideCell(
        cell.family() + ":" + cell.name(), Instant.ofEpochMilli(cell.timestamp()), cell.value());
  }

  public String text() {
    return new String(value, UTF_8);
  }
}
