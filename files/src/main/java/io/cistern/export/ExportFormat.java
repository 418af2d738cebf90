package io.cistern.export;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import io.cistern.table.Input;
import java.io.BufferedInputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** The formats of an export. */
public enum ExportFormat {
  CSV,
  JSONL,
  JSON,
  AVRO;

  /** Returns the format with this name, or of a file with this extension. */
  public static Optional<ExportFormat> named(String name) {
    String upper = Ascii.toUpperCase(name);
    return Enums.getIfPresent(ExportFormat.class, upper.equals("NDJSON") ? "JSONL" : upper)
        .toJavaUtil();
  }

  public String extension() {
    return Ascii.toLowerCase(name());
  }

  /** Starts writing rows of a schema. Closing the result flushes {@code out} and leaves it open. */
  public RecordWriter open(Schema schema, OutputStream out) {
    return this == AVRO
        ? new AvroRecordWriter(schema, out)
        : openText(Lists.transform(schema.columns(), Column::name), schema.keyCount(), out);
  }

  /** Starts writing text. In CSV, quotes mark text from the given column on. */
  public RecordWriter openText(List<String> names, int firstValue, OutputStream out) {
    Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8), 1 << 16);
    return this == CSV
        ? RecordWriter.openTypedCsv(names, firstValue, text)
        : RecordWriter.open(Format.valueOf(name()), names, text);
  }

  /** Returns whether {@link #join} can make one file of several. */
  public boolean canJoin() {
    return this != JSON;
  }

  /** Writes one file with the rows of several that have this format and one schema. */
  public void join(List<Input> parts, OutputStream out) throws IOException {
    Preconditions.checkState(canJoin(), "%s files cannot be joined", this);
    if (this == AVRO) {
      AvroRecordWriter.join(parts, out);
      return;
    }
    for (int i = 0; i < parts.size(); i++) {
      try (InputStream in = new BufferedInputStream(parts.get(i).open(), 1 << 16)) {
        // A column's name has no line break, so the header is one line.
        int next = this == CSV && i > 0 ? in.read() : -1;
        while (next >= 0 && next != '\n') {
          next = in.read();
        }
        in.transferTo(out);
      }
    }
    out.flush();
  }
}
