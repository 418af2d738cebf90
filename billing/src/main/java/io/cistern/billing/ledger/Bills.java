package io.cistern.billing.ledger;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Run;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.Store;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The bills of the runs that had committed when it was created: a later run is not seen, not even
 * in part. Unless it says otherwise, a method gives the latest word on each account and period.
 * Thread-safe.
 */
public final class Bills {
  public static final String CONTAINER = "BILLS";

  private final BillTable table;
  private final RunLog log;
  private final RunIndex index;

  public Bills(Store store) {
    this(store, Long.MAX_VALUE);
  }

  public Bills(Store store, long lastRun) {
    this.table = new BillTable(store);
    this.log = new RunLog(store);
    this.index = new RunIndex(store, lastRun);
  }

  /** Returns whether a raw row of BILLS belongs to a committed run. */
  boolean isCommitted(Row row) {
    return index
            .numbersIn(BillingPeriod.fromKey(String.valueOf(row.get("period"))))
            .getOrDefault(String.valueOf(row.get("run")), RunIndex.DRAFTED)
        != RunIndex.DRAFTED;
  }

  /** Returns the entries of the ledger after a number, oldest first: drafts and notes too. */
  public List<Run> entriesAfter(long number) {
    return log.between(number + 1, lastRun());
  }

  /** Returns all the runs and decisions that issued something, oldest first. */
  public List<Run> runs() {
    return entriesAfter(0).stream().filter(Run::issues).toList();
  }

  /** Returns those of the last few entries that issued something, oldest first. */
  public List<Run> lastRuns(int count) {
    return entriesAfter(Math.max(0, lastRun() - count)).stream().filter(Run::issues).toList();
  }

  /** Returns an entry of the ledger. */
  public Optional<Run> run(long number) {
    return log.between(number, Math.min(number, lastRun())).stream().findFirst();
  }

  /** Returns an entry of the ledger, or fails with {@link NotFoundException}. */
  public Run require(long number) {
    return run(number)
        .orElseThrow(() -> new NotFoundException("Cannot find the bill run " + number));
  }

  /** Returns the runs that have bills in a period, oldest first. */
  public List<Run> runsOf(BillingPeriod period) {
    return log.numbered(runNumbersOf(period));
  }

  /** Returns the numbers of the runs that have bills in a period. */
  public SortedSet<Long> runNumbersOf(BillingPeriod period) {
    return new TreeSet<>(index.numbersIn(period).values()).tailSet(1L);
  }

  /** Returns the periods that have bills, oldest first. */
  public List<BillingPeriod> periods() {
    return periodsEndingFrom(LocalDate.of(1, 1, 1));
  }

  /** Returns the periods with bills that share a date with one, in whatever zone, oldest first. */
  public List<BillingPeriod> periodsWithDaysOf(BillingPeriod days) {
    return periodsEndingFrom(days.from().plusDays(1)).stream()
        .filter(period -> period.from().isBefore(days.to()))
        .toList();
  }

  /** Returns a period's bills, by rising account id. */
  public Cursor<Bill> of(BillingPeriod period) {
    return from(period, "");
  }

  /** Returns a period's bills from an account id on, for paging. */
  public Cursor<Bill> from(BillingPeriod period, String firstAccountId) {
    return latest(histories(List.of(rangeOf(period, firstAccountId))));
  }

  /** Returns every revision and hold of a period, by rising account id and then oldest first. */
  public Cursor<Bill> revisions(BillingPeriod period) {
    return histories(period).flatMap(history -> Cursor.of(history.bills()));
  }

  /** Returns every revision and hold of one account in a period, oldest first. */
  public List<Bill> revisions(String accountId, BillingPeriod period) {
    return histories(List.of(period), List.of(accountId), false).stream()
        .flatMap(history -> history.bills().stream())
        .toList();
  }

  /** Returns an account's bills, oldest period first. */
  public List<Bill> ofAccount(String accountId) {
    return latest(Cursor.of(histories(periods(), List.of(accountId), false))).toList();
  }

  /**
   * Returns an account's bill in the last of the periods that has one. A period that was only ever
   * held gives way to a billed one that it overlaps.
   */
  public Optional<Bill> last(String accountId, Collection<BillingPeriod> among) {
    List<Bill> bills = latest(Cursor.of(histories(among, List.of(accountId), false))).toList();
    List<BillingPeriod> billed =
        bills.stream().filter(bill -> bill.revision() > 0).map(Bill::period).toList();
    return bills.stream()
        .filter(bill -> bill.revision() > 0 || billed.stream().noneMatch(bill.period()::overlaps))
        .max(Comparator.comparing(Bill::period));
  }

  public Optional<Bill> find(String accountId, BillingPeriod period) {
    return latest(Cursor.of(histories(List.of(period), List.of(accountId), false))).first();
  }

  /** Returns the bill that the customer has: this one, or the one that stands behind this hold. */
  public Optional<Bill> standing(Bill latest) {
    return !latest.isHeld() || latest.revision() == 0
        ? Optional.of(latest).filter(bill -> !bill.isHeld())
        : histories(List.of(latest.period()), List.of(latest.accountId()), false).stream()
            .findFirst()
            .flatMap(BillHistory::issued);
  }

  /** Returns the bills, revisions and holds that one entry made, or that a draft would make. */
  public Cursor<Bill> madeBy(Run run) {
    if (!run.issues()) {
      return written(List.of(run)).filter(Bill::isShown);
    }
    return Cursor.of(run.periods())
        .flatMap(this::histories)
        .flatMap(
            history ->
                Cursor.of(
                    history.entries().stream()
                        .filter(bill -> bill.run() == run.number() && bill.isShown())
                        .distinct()
                        .toList()));
  }

  /** Returns the bills in some entries' rows as they were written, with one scan of each period. */
  public Cursor<Bill> written(List<Run> runs) {
    Map<String, Long> numbers = new HashMap<>();
    runs.forEach(
        run ->
            run.rowTokens()
                .forEach(
                    token -> numbers.put(token, run.issues() ? run.number() : Bill.NOT_ISSUED)));
    return table
        .rowsOf(runs)
        .map(entry -> entry.bill().madeIn(Objects.requireNonNull(numbers.get(entry.token()))));
  }

  public Cursor<BillHistory> histories(BillingPeriod period) {
    return histories(List.of(rangeOf(period, "")));
  }

  public long lastRun() {
    return index.lastRun();
  }

  public List<BillingPeriod> periodsEndingFrom(LocalDate day) {
    return index.periodsEndingFrom(day);
  }

  public void indexRuns() {
    index.catchUp();
  }

  /**
   * Reads what there is for any of the accounts in any of the periods, in one scan.
   *
   * @param dense whether the ids are in order with no account between them, which is one range of
   *     keys and cheaper to scan than a range each
   */
  public List<BillHistory> histories(
      Collection<BillingPeriod> among, List<String> ids, boolean dense) {
    List<KeyRange> ranges = new ArrayList<>();
    for (BillingPeriod period : among) {
      if (dense && !ids.isEmpty()) {
        ranges.add(
            between(
                Key.of(period.key(), ids.get(0)), Key.of(period.key(), ids.get(ids.size() - 1))));
      } else {
        ids.forEach(id -> ranges.add(KeyRange.equalTo(Key.of(period.key(), id))));
      }
    }
    return ranges.isEmpty() ? List.of() : histories(ranges).toList();
  }

  private Cursor<BillHistory> histories(List<KeyRange> ranges) {
    Cursor<BillTable.Entry> rows = table.scan(ranges);
    PeekingIterator<BillTable.Entry> entries = Iterators.peekingIterator(rows);
    Iterator<BillHistory> histories =
        new AbstractIterator<>() {
          @Override
          protected @Nullable BillHistory computeNext() {
            return entries.hasNext() ? readHistory(entries) : endOfData();
          }
        };
    return Cursor.of(histories, rows::close);
  }

  private BillHistory readHistory(PeekingIterator<BillTable.Entry> entries) {
    BillTable.Entry first = Objects.requireNonNull(entries.peek());
    SortedMap<Long, Bill> committed = new TreeMap<>();
    List<String> strays = new ArrayList<>(0);
    while (entries.hasNext() && first.sharesHistory(Objects.requireNonNull(entries.peek()))) {
      BillTable.Entry entry = Objects.requireNonNull(entries.next());
      Long number = index.numbersIn(entry.period()).get(entry.token());
      if (number == null) {
        strays.add(entry.token());
      } else if (number != RunIndex.DRAFTED) {
        committed.put(number, entry.bill().madeIn(number));
      }
    }
    List<Bill> bills = new ArrayList<>(committed.size());
    for (Bill bill : committed.values()) {
      Bill issued = BillHistory.issuedIn(bills).orElse(null);
      if (issued != null && bill.isHeld()) {
        bills.add(bill.before(issued));
      } else if (issued != null && bill.isShown() && bill.revision() == issued.revision()) {
        // A hold was lifted with nothing changed, so the bill that stood was written again.
        bills.add(issued);
      } else {
        bills.add(bill);
      }
    }
    return new BillHistory(first.period(), first.accountId(), bills, strays);
  }

  private static Cursor<Bill> latest(Cursor<BillHistory> histories) {
    return histories
        .map(BillHistory::latest)
        .filter(Optional::isPresent)
        .map(Optional::orElseThrow);
  }

  private static KeyRange rangeOf(BillingPeriod period, String firstAccountId) {
    return between(Key.of(period.key(), firstAccountId), Key.of(period.key()));
  }

  private static KeyRange between(Key first, Key last) {
    return new KeyRange.Between(
        Optional.of(new KeyRange.Bound(first, true)), Optional.of(new KeyRange.Bound(last, true)));
  }
}
