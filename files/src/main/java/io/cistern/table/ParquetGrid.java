package io.cistern.table;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.cistern.container.Column;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * A Parquet file. Parquet's own file reader needs Hadoop, so this finds the pages and leaves their
 * decoding to the library. One page of each column is in memory at a time.
 */
final class ParquetGrid implements Grid {
  private final FileContent content;
  private final List<RowGroup> groups;
  private final List<ParquetField> fields;
  private final List<String> lists;

  ParquetGrid(FileContent content) throws IOException {
    this.content = content;
    try {
      FileMetaData footer = ParquetFooter.read(content);
      List<ParquetField> all = ParquetField.of(footer.getSchema());
      groups = footer.getRow_groups();
      fields = all.stream().filter(field -> !field.isRepeated()).toList();
      lists = all.stream().filter(ParquetField::isRepeated).map(ParquetField::name).toList();
    } catch (RuntimeException e) {
      throw new FileFault("its Parquet footer is damaged", e);
    }
    if (fields.isEmpty() || fields.size() > FileLimits.COLUMNS) {
      throw new FileFault(
          "it has "
              + fields.size()
              + " columns, and from 1 to "
              + FileLimits.COLUMNS
              + " are read");
    }
  }

  @Override
  public String format() {
    return "Parquet";
  }

  @Override
  public List<String> notes() {
    return lists.isEmpty()
        ? List.of()
        : List.of(
            "These columns are lists or maps, and are not stored: "
                + FileFault.quoteAll(lists)
                + ".");
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.of(Lists.transform(fields, ParquetField::name));
  }

  @Override
  public Optional<Column> declared(int column) {
    return fields.get(column).type().map(type -> Column.of("value", type));
  }

  @Override
  public RowReader rows() {
    return new Records();
  }

  /** Reads the columns side by side, a row group at a time. */
  private final class Records implements RowReader {
    private final List<ParquetPages> columns =
        fields.stream().map(field -> new ParquetPages(content, field)).toList();
    private final Iterator<RowGroup> rest = groups.iterator();
    private long leftInGroup;
    private long count;

    @Override
    public boolean next(Cells row) throws IOException {
      try {
        while (leftInGroup <= 0) {
          if (!rest.hasNext()) {
            return false;
          }
          RowGroup group = rest.next();
          leftInGroup = group.getNum_rows();
          for (int i = 0; i < columns.size() && leftInGroup > 0; i++) {
            columns.get(i).open(group);
          }
        }
        leftInGroup--;
        row.startOwn(++count);
        for (int i = 0; i < columns.size(); i++) {
          Object value = columns.get(i).nextValue();
          if (value != null) {
            row.set(i, value);
          }
        }
        return true;
      } catch (RuntimeException e) {
        // The library reports damage with exceptions of many kinds, and wraps those of the pages.
        throw Throwables.getCausalChain(e).stream()
            .filter(FileFault.class::isInstance)
            .map(FileFault.class::cast)
            .findFirst()
            .orElseGet(
                () ->
                    new FileFault(
                        "its Parquet data is damaged after record " + Math.max(0, count - 1), e));
      } catch (OutOfMemoryError e) {
        // The library's decoders allocate whatever length a damaged page states.
        throw new FileFault(
            "its Parquet data is damaged, or its pages need more memory than there is", e);
      }
    }

    @Override
    public long lines() {
      return count;
    }

    @Override
    public void close() throws IOException {
      for (ParquetPages column : columns) {
        column.close();
      }
    }
  }
}
