package io.cistern.query;

import com.google.common.collect.AbstractIterator;
import io.cistern.Cursor;
import io.cistern.container.Column;
import io.cistern.container.Names;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.internal.query.syntax.Expr;
import io.cistern.internal.query.syntax.Statement;
import io.cistern.internal.query.term.Rows;
import io.cistern.internal.query.term.Scope;
import io.cistern.internal.query.term.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns of a query's result. */
final class ResultColumns {
  private static final int MAX_NAME_LENGTH = 200;

  /** Even the widest row of shorter texts is small. */
  private static final int LONG_TEXT = 1000;

  private final List<Term> terms = new ArrayList<>();
  private final Schema schema;
  private final QueryMemory.Share longTexts;

  ResultColumns(List<Statement.Item> items, Table table, Scope scope, QueryMemory memory) {
    longTexts = memory.new Share(items.get(0).value().place(), "text in one row");
    List<Column> columns = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Statement.Item item : items) {
      if (terms.size() == Schema.MAX_COLUMNS) {
        throw item.value().place().cannot("select more than " + Schema.MAX_COLUMNS + " columns");
      }
      Term term = scope.compile(item.value());
      int stored = item.value() instanceof Expr.Name name ? table.indexOf(name.name()) : -1;
      Optional<Column> source =
          Optional.ofNullable(stored < 0 ? null : table.columns().get(stored));
      String wanted = item.alias().or(() -> source.map(Column::name)).orElseGet(() -> label(item));
      String name = wanted;
      for (int n = 2; !taken.add(Names.fold(name)); n++) {
        name = wanted + "_" + n;
      }
      terms.add(term);
      columns.add(Column.of(name, term.type()).withUnit(source.map(Column::unit).orElse("")));
    }
    schema = new Schema(columns, 0);
  }

  Schema schema() {
    return schema;
  }

  Row row(Rows rows, int row) {
    @Nullable Object[] values = new Object[terms.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = terms.get(i).value(rows, row);
      if (values[i] instanceof String text && text.length() > LONG_TEXT) {
        longTexts.add(QueryMemory.sizeOf(text));
      }
    }
    longTexts.clear();
    return schema.row(values);
  }

  /** Projects each row when it is asked for. */
  Cursor<Row> rows(Rows rows) {
    return Cursor.of(
        new AbstractIterator<Row>() {
          private int next;

          @Override
          protected @Nullable Row computeNext() {
            return next < rows.size() ? row(rows, next++) : endOfData();
          }
        },
        () -> {});
  }

  private static String label(Statement.Item item) {
    int[] shown =
        item.text().replaceAll("[\\s\\p{C}]+", " ").codePoints().limit(MAX_NAME_LENGTH).toArray();
    return new String(shown, 0, shown.length);
  }
}
