package io.cistern.export;

import io.cistern.container.Schema;
import io.cistern.output.RecordWriter;
import java.io.OutputStream;

/** Rows to be exported. */
public interface Export {
  Schema schema();

  /** Writes every row, streaming, and returns how many there were. */
  long writeTo(RecordWriter out);

  /**
   * Writes a whole file. After a failure the file is left unfinished, so that it does not look
   * whole.
   */
  default long write(ExportFormat format, OutputStream out) {
    RecordWriter writer = format.open(schema(), out);
    long rows = writeTo(writer);
    writer.close();
    return rows;
  }
}
