package io.cistern.query;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.container.Row;
import io.cistern.internal.query.syntax.Statement;
import io.cistern.internal.query.term.Rows;
import io.cistern.internal.query.term.Scope;
import io.cistern.internal.query.term.Term;
import io.cistern.internal.query.term.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** ORDER BY, in memory. With a LIMIT it holds only the rows that can still be among the first. */
final class Sorter {
  private static final int SMALLEST_BUFFER = 1024;
  private static final int ENTRY_BYTES = 40;

  private record Entry(@Nullable Object[] key, Row row, long bytes) {}

  private final List<Statement.Sort> sorts;
  private final List<Term> terms;
  private final List<Entry> entries = new ArrayList<>();
  private @Nullable Entry cutoff;

  Sorter(List<Statement.Sort> sorts, Scope scope) {
    this.sorts = sorts;
    this.terms = sorts.stream().map(sort -> scope.compileOrdered(sort.value())).toList();
  }

  /** Returns the direction in which rows that are ordered by these columns need no sorting. */
  Optional<Order> directionOf(List<Integer> orderedBy) {
    boolean descending = !sorts.isEmpty() && sorts.get(0).descending();
    for (int i = 0; i < terms.size(); i++) {
      if (i >= orderedBy.size()
          || terms.get(i).column() != orderedBy.get(i)
          || sorts.get(i).descending() != descending) {
        return Optional.empty();
      }
    }
    return Optional.of(descending ? Order.DESCENDING : Order.ASCENDING);
  }

  /**
   * Returns at least the first {@code wanted} rows that pass a test. Equal ones keep their order.
   */
  Cursor<Row> sort(
      Cursor<Rows> source,
      ResultColumns projection,
      Predicate<Row> keep,
      long wanted,
      QueryMemory memory) {
    QueryMemory.Share held = memory.new Share(terms.get(0).place(), "rows to sort");
    long twiceWanted = LongMath.saturatedMultiply(Math.max(1, wanted), 2);
    source.forEach(
        rows -> {
          for (int row = 0; row < rows.size(); row++) {
            if (isPlainlyLate(rows, row)) {
              continue;
            }
            add(rows, row, projection, keep, held);
            if (entries.size() >= twiceWanted
                && (entries.size() > SMALLEST_BUFFER || held.isLarge())) {
              keepFirst((int) Math.max(1, wanted), held);
            }
          }
        });
    keepFirst(entries.size(), held);
    return Cursor.<Entry>of(entries).map(Entry::row);
  }

  /** Most rows lose to the last one kept by their first number, which needs no key to be made. */
  private boolean isPlainlyLate(Rows rows, int row) {
    Term first = terms.get(0);
    return cutoff != null
        && cutoff.key()[0] instanceof Double limit
        && first.isNumber()
        && first.evaluate(rows, row)
        && (sorts.get(0).descending() ? first.real() < limit : first.real() > limit);
  }

  private void add(
      Rows rows, int row, ResultColumns projection, Predicate<Row> keep, QueryMemory.Share held) {
    @Nullable Object[] key = new Object[terms.size()];
    for (int i = 0; i < key.length; i++) {
      key[i] = terms.get(i).evaluate(rows, row) ? terms.get(i).result() : null;
    }
    if (cutoff == null || compare(key, cutoff.key()) < 0) {
      Row values = projection.row(rows, row);
      if (!keep.test(values)) {
        return;
      }
      long bytes = ENTRY_BYTES + QueryMemory.sizeOf(key) + QueryMemory.sizeOf(values.values());
      held.add(bytes);
      entries.add(new Entry(key, values, bytes));
    }
  }

  private void keepFirst(int count, QueryMemory.Share held) {
    entries.sort((a, b) -> compare(a.key(), b.key()));
    List<Entry> dropped = entries.subList(count, entries.size());
    held.add(-dropped.stream().mapToLong(Entry::bytes).sum());
    dropped.clear();
    cutoff = Iterables.getLast(entries, null);
  }

  private int compare(@Nullable Object[] one, @Nullable Object[] other) {
    for (int i = 0; i < one.length; i++) {
      Object a = one[i];
      Object b = other[i];
      Statement.Sort sort = sorts.get(i);
      int order =
          a == null || b == null
              ? Boolean.compare(a == null, b == null) * (sort.nullsFirst() ? -1 : 1)
              : ValueOrder.compare(a, b) * (sort.descending() ? -1 : 1);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
