package io.cistern.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.internal.storage.StoredRow;
import java.util.List;
import java.util.Optional;

/** One version of each of a row's columns, by family and qualifier. None if the row is absent. */
public record WideResult(byte[] key, List<WideCell> cells) {
  static WideResult of(StoredRow row) {
    return new WideResult(row.key(), row.cells().stream().map(WideCell::of).toList());
  }

  public String keyText() {
    return new String(key, UTF_8);
  }

  /** Returns the cell of {@code family:qualifier}. */
  public Optional<WideCell> cell(String column) {
    return cells.stream().filter(cell -> cell.column().equals(column)).findFirst();
  }

  public Optional<String> text(String column) {
    return cell(column).map(WideCell::text);
  }
}
