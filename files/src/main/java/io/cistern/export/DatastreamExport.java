package io.cistern.export;

import com.google.common.base.Strings;
import io.cistern.Cursor;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import io.cistern.datastream.DatastreamRead;
import io.cistern.datastream.Datastreams;
import io.cistern.datastream.Points;
import io.cistern.output.RecordWriter;
import java.util.List;

/**
 * The points of some datastreams. Each one's id stands as the sensor, so the file imports as it is.
 */
public final class DatastreamExport implements RowExport {
  private final Datastreams streams;
  private final List<DatastreamRead> reads;

  /** Checks that the datastreams exist and that their sources answer. */
  public DatastreamExport(Datastreams streams, List<DatastreamRead> reads) {
    this.streams = streams;
    this.reads = List.copyOf(reads);
    reads.forEach(streams::reach);
  }

  @Override
  public Schema schema() {
    return new Schema(
        List.of(
            Column.of("sensor_id", ColumnType.STRING),
            Column.of("time", ColumnType.TIMESTAMP),
            Column.of("value", ColumnType.DOUBLE),
            Column.of("flags", ColumnType.STRING)),
        2);
  }

  @Override
  public long writeTo(RecordWriter out) {
    long count = 0;
    for (DatastreamRead read : reads) {
      // The id of a container's column has a sign that a sensor's cannot have.
      String sensor = read.id().replace('#', '.');
      try (Cursor<Points> batches = streams.read(read)) {
        while (batches.hasNext()) {
          Points points = batches.next();
          String flags = Strings.emptyToNull(String.join(";", points.flags()));
          for (int i = 0; i < points.size(); i++) {
            out.row(sensor, points.time(i), points.values()[i], flags);
          }
          count += points.size();
        }
      }
    }
    return count;
  }
}
