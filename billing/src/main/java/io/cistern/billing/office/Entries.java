package io.cistern.billing.office;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.billing.Bill;
import io.cistern.billing.Decision;
import io.cistern.billing.Run;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.ledger.RunLog;
import io.cistern.container.Store;
import io.cistern.internal.storage.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Entries that write no rows of their own, and what has happened to an entry's bills since. */
final class Entries {
  private static final int MAX_ATTEMPTS = 100;

  private Entries() {}

  /**
   * Commits a decision as the very next entry after those that a function has checked.
   *
   * @param subject checks the ledger, and returns the entry whose rows and totals the new one takes
   */
  static Run append(Store store, Decision decision, Function<Bills, Run> subject) {
    String token = Tokens.random();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Bills ledger = new Bills(store);
      Run holder =
          new RunLog(store)
              .claim(
                  subject
                      .apply(ledger)
                      .as(ledger.lastRun() + 1, token, decision, store.timeOfDay()));
      if (holder.token().equals(token)) {
        return holder;
      }
    }
    throw new CisternException(
        "Cannot " + decision.kind() + ": other runs keep committing first. Try again later");
  }

  /**
   * Returns, as a clause, a later entry that has billed or held one of the accounts or sensors of
   * some bills, in or next to an entry's periods. It reads no bill if no later entry comes near.
   */
  static Optional<String> billedSince(Bills ledger, Run entry, Supplier<Cursor<Bill>> bills) {
    List<Run> later =
        ledger.entriesAfter(entry.number()).stream()
            .filter(run -> run.issues() && run.touches(entry))
            .toList();
    if (later.isEmpty()) {
      return Optional.empty();
    }
    Set<String> subjects = new HashSet<>();
    bills.get().forEach(bill -> subjects.addAll(subjectsOf(bill)));
    SortedMap<Long, String> byRun = new TreeMap<>();
    ledger
        .written(later)
        .forEach(
            bill ->
                subjectsOf(bill).stream()
                    .filter(subjects::contains)
                    .forEach(
                        subject ->
                            byRun.putIfAbsent(
                                bill.run(),
                                "run %d has billed the %s since, for %s"
                                    .formatted(bill.run(), subject, bill.period()))));
    return byRun.values().stream().findFirst();
  }

  private static List<String> subjectsOf(Bill bill) {
    return Stream.concat(
            Stream.of("account " + bill.accountId()),
            bill.basis().uses().stream().map(use -> "sensor " + use.source().sensorKey()))
        .toList();
  }
}
