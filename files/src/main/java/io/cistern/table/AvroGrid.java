package io.cistern.table;

import com.google.common.base.Enums;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.internal.catalog.AvroSchemas;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;

/** An Avro container file of records. Each field is a column of the type that it declares. */
final class AvroGrid implements Grid {

  private final FileContent content;
  private final List<Schema.Field> fields;
  private final List<String> names;

  AvroGrid(FileContent content) throws IOException {
    this.content = content;
    try (InputStream in = content.bytes()) {
      Schema schema = new AvroBlocks(in, 0).schema();
      if (schema.getType() != Schema.Type.RECORD || schema.getFields().isEmpty()) {
        throw new FileFault("its Avro schema is not a record with fields");
      }
      fields = schema.getFields();
    }
    names =
        fields.stream()
            .map(f -> Objects.requireNonNullElse(f.getProp(AvroSchemas.NAME), f.name()))
            .toList();
  }

  @Override
  public String format() {
    return "Avro";
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.of(names);
  }

  @Override
  public Optional<Column> declared(int column) {
    Schema.Field field = fields.get(column);
    String unit = Objects.requireNonNullElse(field.getProp(AvroSchemas.UNIT), "");
    return Optional.ofNullable(field.getProp(AvroSchemas.TYPE))
        .flatMap(type -> Enums.getIfPresent(ColumnType.class, type).toJavaUtil())
        .or(() -> AvroValues.typeOf(field.schema()))
        .map(type -> Column.of(field.name(), type).withUnit(unit));
  }

  @Override
  public RowReader rows() throws IOException {
    InputStream in = content.bytes();
    AvroBlocks blocks = new AvroBlocks(in, FileLimits.unpackedBytes(content.input().size()));
    return new RowReader() {
      private long count;

      @Override
      public boolean next(Cells row) throws IOException {
        if (!blocks.nextRecord()) {
          return false;
        }
        row.startOwn(++count);
        try {
          AvroValues values = new AvroValues(blocks.decoder());
          for (int i = 0; i < fields.size(); i++) {
            Object value = values.read(fields.get(i).schema(), 0);
            if (value != null) {
              row.set(i, value);
            }
          }
        } catch (AvroRuntimeException
            | IndexOutOfBoundsException
            | UnsupportedOperationException
            | IllegalArgumentException
            | DateTimeException e) {
          throw new FileFault("record " + count + " is damaged", e);
        }
        return true;
      }

      @Override
      public long lines() {
        return count;
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }
}
