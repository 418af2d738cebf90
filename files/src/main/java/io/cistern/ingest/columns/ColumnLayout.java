package io.cistern.ingest.columns;

import io.cistern.container.Column;
import io.cistern.table.TimeStyle;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How the rows of a grid become readings.
 *
 * @param zone the zone of local times: the header's, or else the user's
 * @param sensorColumn the column of sensor ids, or -1
 * @param sensor the id of the file's only sensor, or empty text
 * @param totals the lines that only add up others
 * @param ragged whether rows may leave out empty cells at their end
 * @param complete whether every row was looked at, so that none can be a {@link
 *     SampleMismatchException}
 */
public record ColumnLayout(
    Header header,
    TimeColumns time,
    TimeStyle style,
    Optional<ZoneId> zone,
    boolean localTimes,
    int sensorColumn,
    String sensor,
    List<Value> values,
    RowShape shape,
    Set<Long> totals,
    boolean ragged,
    boolean complete,
    List<String> notes) {
  /**
   * A column of values.
   *
   * @param cell its position in a row
   * @param declared whether the format states its type, so that no cell means anything else
   * @param mark its decimal mark
   * @param markKnown whether cells or the user settled the mark
   * @param blank whether no value was seen, so that its type is only assumed
   * @param measure whether it holds a quantity, so that 007 is the number 7 and not an id
   */
  public record Value(
      int cell,
      Column column,
      boolean declared,
      char mark,
      boolean markKnown,
      boolean blank,
      boolean measure) {}

  /** Returns whether each column of values is a sensor. */
  public boolean isWide() {
    return sensorColumn < 0 && sensor.isEmpty();
  }
}
