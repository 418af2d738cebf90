package io.cistern.internal.series;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The storage as readers of series see it: each row has the cells that it would have if the journal
 * had been moved. The journal is read before the rows, so a reading that is moved meanwhile is seen
 * twice, which changes no answer, and never missed.
 */
final class JournaledStorage extends ForwardingStorage {
  private static final Comparator<Cell> CELL_ORDER =
      Comparator.comparing(Cell::family).thenComparing(Cell::qualifier, Arrays::compareUnsigned);

  /**
   * For reading one row in several requests, between which a page may be moved.
   *
   * @param stored the rows without the journal
   * @param addJournal adds all that the journal had for a row when this was made
   */
  record Apart(Storage stored, UnaryOperator<StoredRow> addJournal) {
    static Apart of(Storage storage, byte[] key) {
      if (!(storage instanceof JournaledStorage journaled)) {
        return new Apart(storage, UnaryOperator.identity());
      }
      List<JournalPage> pages = journaled.journal.pages(List.of(only(key)), journaled.asOf);
      return new Apart(journaled.stored, row -> with(pages, row, CellQuery.LATEST));
    }
  }

  private final Storage stored;
  private final JournalReader journal;
  private final long asOf;

  /**
   * Creates a view.
   *
   * @param asOf the last arrival that its readers take, so that damage after it fails none
   */
  JournaledStorage(Storage stored, JournalReader journal, long asOf) {
    super(stored);
    this.stored = stored;
    this.journal = journal;
    this.asOf = asOf;
  }

  @Override
  public List<StoredRow> get(String table, List<byte[]> keys, CellQuery cells) {
    List<JournalPage> pages = pagesFor(table, Lists.transform(keys, JournaledStorage::only), cells);
    List<StoredRow> rows = stored.get(table, keys, cells);
    return pages.isEmpty() ? rows : rows.stream().map(row -> with(pages, row, cells)).toList();
  }

  @Override
  public Cursor<StoredRow> scan(String table, RowScan scan) {
    List<JournalPage> pages = pagesFor(table, scan.ranges(), scan.cells());
    Comparator<byte[]> ascending = Arrays::compareUnsigned;
    Comparator<byte[]> order = scan.order() == Order.ASCENDING ? ascending : ascending.reversed();
    SortedSet<byte[]> keys = new TreeSet<>(order);
    pages.forEach(page -> keys.addAll(page.keysIn(scan.ranges())));
    Cursor<StoredRow> rows = stored.scan(table, scan);
    if (keys.isEmpty()) {
      return rows;
    }
    return Cursor.of(withEmptyRows(rows, keys.iterator(), order), rows::close)
        .map(row -> with(pages, row, scan.cells()))
        .filter(row -> !row.isEmpty())
        .limit(scan.limit());
  }

  private List<JournalPage> pagesFor(String table, List<RowRange> ranges, CellQuery query) {
    boolean ofReadings =
        table.equals(SeriesTable.NAME)
            && (query.families().isEmpty() || query.families().contains(SeriesTable.READINGS));
    return ofReadings && !ranges.isEmpty() ? journal.pages(ranges, asOf) : List.of();
  }

  private static RowRange only(byte[] key) {
    return new RowRange(key, RowRange.after(key));
  }

  /** Gives the rows, and in its place an empty one for each key that they lack. */
  private static Iterator<StoredRow> withEmptyRows(
      Iterator<StoredRow> storedRows, Iterator<byte[]> journalKeys, Comparator<byte[]> order) {
    PeekingIterator<StoredRow> rows = Iterators.peekingIterator(storedRows);
    PeekingIterator<byte[]> keys = Iterators.peekingIterator(journalKeys);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable StoredRow computeNext() {
        if (!keys.hasNext()) {
          return rows.hasNext() ? rows.next() : endOfData();
        }
        int comparison =
            rows.hasNext()
                ? order.compare(Objects.requireNonNull(rows.peek()).key(), keys.peek())
                : 1;
        if (comparison < 0) {
          return rows.next();
        }
        byte[] key = Objects.requireNonNull(keys.next());
        return comparison == 0 ? rows.next() : new StoredRow(key, List.of());
      }
    };
  }

  private static StoredRow with(List<JournalPage> pages, StoredRow row, CellQuery query) {
    if (row.cut() || (query.maxBytes() == 0 && !row.isEmpty())) {
      // These are only the row's first cells anyway.
      return row;
    }
    List<Cell> cells = new ArrayList<>(row.cells());
    for (JournalPage page : pages) {
      for (Cell cell : page.cellsOf(row.key())) {
        if (isAskedFor(cell, query) && row.latest(cell.family(), cell.name()).isEmpty()) {
          byte[] value = query.keysOnly() ? new byte[0] : cell.value();
          cells.add(new Cell(cell.family(), cell.qualifier(), cell.timestamp(), value));
        }
      }
    }
    cells.sort(CELL_ORDER);
    return new StoredRow(row.key(), cells);
  }

  private static boolean isAskedFor(Cell cell, CellQuery query) {
    return cell.timestamp() >= query.since()
        && cell.timestamp() <= query.asOf()
        && (query.prefixes().isEmpty()
            || query.prefixes().stream().anyMatch(cell.name()::startsWith));
  }
}
