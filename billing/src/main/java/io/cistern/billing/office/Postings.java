package io.cistern.billing.office;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.billing.Run;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.ledger.Posting;
import io.cistern.container.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * What finance books, as the ledger stood when this was created. Postings follow from the bills, so
 * they never change, and those of an account and period always add up to what is owed for it.
 */
public final class Postings {
  /** Entries with up to this many bills in all are read with one scan, and sorted in memory. */
  private static final int BILLS_AT_A_TIME = 50_000;

  private final Bills ledger;

  public Postings(Store store) {
    this.ledger = new Bills(store);
  }

  /** Returns the last entry that is included. Pass it to {@link #after} the next time. */
  public long through() {
    return ledger.lastRun();
  }

  /** Returns the postings of the entries after a number, by run, period and account. */
  public Cursor<Posting> after(long run) {
    if (run < 0 || run > through()) {
      throw new NotFoundException("Cannot find the run " + run + ": the last is " + through());
    }
    List<List<Run>> groups = new ArrayList<>();
    long bills = 0;
    for (Run entry : ledger.entriesAfter(run).stream().filter(Run::issues).toList()) {
      long made = entry.totals().issued() + entry.totals().revised();
      bills += made;
      if (groups.isEmpty() || bills > BILLS_AT_A_TIME) {
        groups.add(new ArrayList<>());
        bills = made;
      }
      groups.get(groups.size() - 1).add(entry);
    }
    return Cursor.of(groups)
        .flatMap(
            group ->
                group.size() == 1
                    ? of(group)
                    : Cursor.of(
                        ImmutableList.sortedCopyOf(
                            Comparator.comparingLong(Posting::run), of(group).toList())));
  }

  /** Returns the postings of one entry. A draft stands for its approval. */
  public Cursor<Posting> of(long run) {
    return of(List.of(Drafts.issuing(ledger, run)));
  }

  private Cursor<Posting> of(List<Run> runs) {
    Set<Long> numbers = Set.copyOf(Lists.transform(runs, Run::number));
    return Cursor.of(
            runs.stream().flatMap(run -> run.periods().stream()).distinct().sorted().toList())
        .flatMap(ledger::histories)
        .flatMap(history -> Cursor.of(Posting.of(history, numbers::contains)));
  }
}
