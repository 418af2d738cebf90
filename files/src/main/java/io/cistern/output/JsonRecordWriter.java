package io.cistern.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an object on each line, inside an array or not. NaN and infinities become strings. */
final class JsonRecordWriter implements RecordWriter {
  // The streaming factory starts far sooner than a mapper, which most results never need.
  private static final JsonFactory FACTORY = new JsonFactory().setRootValueSeparator(null);

  private final List<SerializedString> names;
  private final JsonGenerator json;
  private final boolean array;
  private boolean empty = true;

  JsonRecordWriter(List<String> columns, Writer out, boolean array) {
    this.names = columns.stream().map(SerializedString::new).toList();
    this.array = array;
    try {
      json = FACTORY.createGenerator(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void write(List<? extends @Nullable Object> values) {
    try {
      if (array) {
        json.writeRaw(empty ? "[\n" : ",\n");
      }
      empty = false;
      json.writeStartObject();
      for (int i = 0; i < names.size(); i++) {
        json.writeFieldName(names.get(i));
        writeValue(values.get(i));
      }
      json.writeEndObject();
      if (!array) {
        json.writeRaw('\n');
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeValue(@Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof BigDecimal
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      json.writeNumber(ValueText.of(value));
    } else if (ValueText.isStructured(value)) {
      json.writeRawValue(ValueText.of(value));
    } else {
      json.writeString(ValueText.of(value));
    }
  }

  @Override
  public void close() {
    try {
      if (array) {
        json.writeRaw(empty ? "[]\n" : "\n]\n");
      }
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
