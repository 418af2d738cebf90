package io.cistern.export;

import io.cistern.container.Schema;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import java.io.OutputStream;

/** An export whose rows have a container's column types. */
public interface RowExport extends Export {
  Schema schema();

  /** Writes every row, and returns how many there were. */
  long writeTo(RecordWriter out);

  @Override
  default long write(Format format, OutputStream out) {
    RecordWriter writer = format.open(schema(), out);
    long rows = writeTo(writer);
    writer.close();
    return rows;
  }
}
