package io.cistern.billing.office;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Decision;
import io.cistern.billing.Release;
import io.cistern.billing.Run;
import io.cistern.billing.Signature;
import io.cistern.billing.Totals;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.run.LocalTasks;
import io.cistern.billing.run.RunAttempt;
import io.cistern.container.Store;
import io.cistern.usage.Hold;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The decisions of a billing office. Each is an entry of the ledger that takes effect whole or not
 * at all; one that is refused throws a {@link CisternException} that says why, and changes nothing.
 * Thread-safe, and safe beside runs and decisions of other processes.
 */
public final class BillingOffice {
  private static final BigDecimal MAX_AMOUNT = new BigDecimal("1e12");
  private static final int MAX_LINE_LENGTH = 100;

  private final Store store;

  public BillingOffice(Store store) {
    this.store = store;
  }

  /** Issues exactly the bills of a draft, unless one of its accounts has been billed since. */
  public Run approve(long draft, Signature signature) {
    return new Drafts(store).approve(draft, signature);
  }

  /** Drops a draft. */
  public Run discard(long draft, Signature signature) {
    return new Drafts(store).discard(draft, signature);
  }

  /** Returns the drafts that are neither approved nor discarded, oldest first. */
  public List<Run> openDrafts() {
    return Drafts.open(new Bills(store));
  }

  /**
   * Bills a held account.
   *
   * @param liters its whole usage, for {@link Release.Way#LITERS} only
   */
  public Run release(
      String accountId,
      BillingPeriod period,
      Release.Way way,
      Optional<BigDecimal> liters,
      Signature signature) {
    Releases.Outcome outcome = new Releases(store, period, way, liters, signature).of(accountId);
    return outcome
        .run()
        .orElseThrow(
            () ->
                new CisternException(
                    "Cannot release %s for %s: %s"
                        .formatted(accountId, period, outcome.refused().get(accountId))));
  }

  /** Releases every account that is held with one code, as far as each can be. */
  public Releases.Outcome releaseAll(
      Hold.Code code, BillingPeriod period, Release.Way way, Signature signature) {
    if (way == Release.Way.LITERS) {
      throw new CisternException(
          "Cannot give many accounts the same litres: release each by itself");
    }
    return new Releases(store, period, way, Optional.empty(), signature).ofAll(code);
  }

  /**
   * Revises a bill by a credit or a fee, which later revisions keep. Its water stays as it is.
   *
   * @param amount negative for a credit
   * @param line its name on the bill and in postings; if empty, {@code credit} or {@code fee}
   */
  public Run adjust(
      String accountId, BillingPeriod period, BigDecimal amount, String line, Signature signature) {
    String refusal = "Cannot adjust %s for %s: ".formatted(accountId, period);
    if (amount.signum() == 0
        || amount.abs().compareTo(MAX_AMOUNT) >= 0
        || amount.stripTrailingZeros().scale() > 2) {
      throw new CisternException(
          refusal + "the amount must be whole cents, not 0, and under a million million");
    }
    if (line.length() > MAX_LINE_LENGTH || CharMatcher.javaIsoControl().matchesAnyOf(line)) {
      throw new CisternException(
          refusal
              + "a line's name is printable text of at most "
              + MAX_LINE_LENGTH
              + " characters");
    }
    String name = !line.isBlank() ? line.strip() : amount.signum() < 0 ? "credit" : "fee";
    Basis.Extra extra =
        new Basis.Extra(name, amount.setScale(2), signature.withReasonFor("adjust a bill"));
    return commit(
        period,
        new Decision(Decision.Kind.ADJUST, signature),
        ledger -> {
          Bill bill =
              ledger
                  .find(accountId, period)
                  .orElseThrow(() -> new NotFoundException(refusal + "it has no bill"));
          if (bill.isHeld()) {
            throw new CisternException(refusal + "it is held. Clear or release the hold first");
          }
          return Cursor.of(List.of(bill.withExtra(extra)));
        });
  }

  /** Reverses an account's bill, with all its revisions, and frees the period for it. */
  public Run cancel(String accountId, BillingPeriod period, Signature signature) {
    return commit(
        period,
        new Decision(Decision.Kind.CANCEL, signature.withReasonFor("cancel a bill")),
        ledger -> Cursor.of(List.of(Reversals.ofAccount(ledger, accountId, period))));
  }

  /**
   * Takes back what an entry did. The bills that it issued are reversed, with their later
   * revisions; those that it revised are as they were before; its holds end.
   */
  public Run cancel(long run, Signature signature) {
    Run target = Drafts.issuing(new Bills(store), run);
    return commit(
        target.period(),
        new Decision(
            Decision.Kind.CANCEL, signature.withReasonFor("cancel a run"), target.number()),
        ledger -> Cursor.of(Reversals.ofRun(ledger, target)));
  }

  /**
   * Records a decision that issues no bill, such as the reverting of an import.
   *
   * @param days those that it concerns
   */
  public Run record(Decision.Kind kind, BillingPeriod days, Signature signature) {
    Preconditions.checkArgument(
        kind == Decision.Kind.REVERT_IMPORT || kind == Decision.Kind.ERASE,
        "%s has a method of its own",
        kind);
    Instant now = store.timeOfDay();
    return Entries.append(
        store,
        new Decision(kind, signature),
        ledger ->
            new Run(
                0,
                "",
                List.of(),
                days,
                List.of(),
                now,
                true,
                Totals.NONE,
                List.of(),
                new Decision(kind, signature),
                now));
  }

  /**
   * Returns the period with these dates in which an account has a bill or a hold, if only in a
   * draft.
   *
   * @param accountId or empty for any account
   * @param zone needed only if there are several
   */
  public BillingPeriod periodOf(
      String accountId, LocalDate from, LocalDate to, Optional<ZoneId> zone) {
    Bills ledger = new Bills(store);
    Predicate<BillingPeriod> dated = period -> period.from().equals(from) && period.to().equals(to);
    List<BillingPeriod> found =
        ledger.periodsEndingFrom(to).stream()
            .filter(dated)
            .filter(
                period ->
                    (accountId.isEmpty()
                            ? ledger.of(period).first()
                            : ledger.find(accountId, period))
                        .isPresent())
            .toList();
    if (found.isEmpty()) {
      found = Drafts.open(ledger).stream().map(Run::period).filter(dated).distinct().toList();
    }
    BillingPeriod named = new BillingPeriod(from, to, zone.orElse(ZoneOffset.UTC));
    if (found.isEmpty()) {
      throw new NotFoundException(
          "Cannot find a bill or a hold"
              + (accountId.isEmpty() ? "" : " of " + accountId)
              + " for "
              + named);
    }
    List<ZoneId> zones = Lists.transform(found, BillingPeriod::zone);
    return found.stream()
        .filter(
            period ->
                zones.size() == 1 || (zone.isPresent() && period.range().equals(named.range())))
        .findFirst()
        .orElseThrow(
            () ->
                new CisternException(
                    "Cannot tell the zone of " + named + ": name one of " + zones));
  }

  private Run commit(
      BillingPeriod period, Decision decision, Function<Bills, Cursor<Bill>> change) {
    BillRequest request = BillRequest.of(period).forAccounts(List.of()).withDecision(decision);
    try (BillRun run = RunAttempt.execute(store, request, LocalTasks.writing(store, change))) {
      return run.committed().orElseThrow();
    }
  }
}
