package io.cistern.usage;

import io.cistern.column.Batch;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.container.Names;
import io.cistern.container.Schema;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The readings of one meter that their source marks as estimates or as forecasts. */
final class SourceMarks {
  private static final List<String> COLUMNS =
      List.of("quality", "read_type", "read type", "reading_type", "estimated", "is_estimated");

  /** Words, and the letters of NEM12 and CMEP with any method number, such as {@code E52}. */
  private static final Pattern ESTIMATE =
      Pattern.compile("(?i)[esf]\\d{0,2}|est|estimat.*|sub|substitut.*|interpolat.*");

  private static final Pattern YES = Pattern.compile("(?i)true|yes|y|x|1(\\.0)?");
  private static final Pattern FORECAST = Pattern.compile("(?i)forecast.*|project.*");

  private final Set<Long> estimates = new HashSet<>(0);
  private final Set<Long> forecasts = new HashSet<>(0);

  /** Returns the column that says what the values of another are, if the sensor has one. */
  static Optional<String> columnFor(String volume, Schema schema) {
    if (schema.size() <= 2) {
      return Optional.empty();
    }
    return schema
        .find(volume + "_quality")
        .or(() -> COLUMNS.stream().flatMap(name -> schema.find(name).stream()).findFirst())
        .map(Column::name)
        .filter(name -> !name.equalsIgnoreCase(volume));
  }

  void add(Batch batch, Vector column) {
    boolean yesOrNo = Names.fold(column.name()).endsWith("estimated");
    for (int row = 0; row < batch.size(); row++) {
      Object value = column.get(row);
      String mark = value == null ? "" : value.toString().strip();
      if (ESTIMATE.matcher(mark).matches() || (yesOrNo && YES.matcher(mark).matches())) {
        estimates.add(batch.time(row));
      } else if (FORECAST.matcher(mark).matches()) {
        forecasts.add(batch.time(row));
      }
    }
  }

  BitSet estimates(Reads reads) {
    return positions(estimates, reads);
  }

  /** Returns the reads with no number in place of each forecast, which still shows the pace. */
  Reads withoutForecasts(Reads reads) {
    if (forecasts.isEmpty()) {
      return reads;
    }
    Reads real = reads.copy();
    positions(forecasts, reads).stream().forEach(i -> real.set(i, Double.NaN));
    return real;
  }

  private static BitSet positions(Set<Long> times, Reads reads) {
    BitSet found = new BitSet(0);
    for (int i = 0; i < reads.size && !times.isEmpty(); i++) {
      found.set(i, times.contains(reads.times[i]));
    }
    return found;
  }
}
