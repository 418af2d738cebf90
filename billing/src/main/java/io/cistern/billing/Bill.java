package io.cistern.billing;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one run decided about one account and period.
 *
 * @param liters those charged for, estimates included; if it is held, those that are certain
 * @param total to the cent; empty if it is held
 * @param standingTotal what is owed for the account and period: the total, or behind a hold that of
 *     the bill that still stands
 * @param revision counts from 1. A hold has that of the bill that still stands, or 0
 * @param adjustment the total less that of the revision before; 0 for the first
 * @param reasonCode the label of the {@link io.cistern.usage.Hold.Code} of its first reason, or
 *     empty
 * @param reason why it is held and what to do, or empty
 * @param flags the kinds of thing that validation and annotations found
 * @param asOf the last arrival time that it saw
 * @param evidence its {@link #basis}, encoded, because a list of bills has no need of that
 * @param run the entry of the ledger that made it, or {@link #NOT_ISSUED}
 */
public record Bill(
    String accountId,
    BillingPeriod period,
    Status status,
    BigDecimal liters,
    BigDecimal estimatedLiters,
    Optional<BigDecimal> total,
    Optional<BigDecimal> standingTotal,
    int revision,
    BigDecimal adjustment,
    String reasonCode,
    String reason,
    List<String> flags,
    Instant asOf,
    ByteBuffer evidence,
    long run) {
  /** The run of a bill that is still being worked out, or is part of a draft or a dry run. */
  public static final long NOT_ISSUED = 0;

  /** The flag of a bill that a person released from a hold. */
  public static final String RELEASED = "released";

  /** The flag of a bill with a credit or a fee. */
  public static final String ADJUSTED = "adjusted";

  /** The names of {@link #values}. */
  public static final List<String> COLUMNS =
      List.of(
          "account_id",
          "period_start",
          "period_end",
          "status",
          "liters",
          "estimated_liters",
          "total",
          "revision",
          "adjustment",
          "flags",
          "standing_total",
          "zone",
          "bill_number",
          "reason_code",
          "reason");

  /** How a bill came out. */
  public enum Status {
    BILLED,
    ESTIMATED,
    HELD,
    /** Ends a hold for which no bill is due after all. No list shows it. */
    WITHDRAWN,
    /**
     * Reverses a bill, and frees its period. Only lists of revisions and of what a run made show
     * it.
     */
    CANCELLED;

    private final String label = Ascii.toLowerCase(name());

    @Override
    public String toString() {
      return label;
    }
  }

  public boolean isHeld() {
    return status == Status.HELD;
  }

  public boolean isShown() {
    return status != Status.WITHDRAWN;
  }

  /**
   * Returns what names this revision on its invoice and in postings: the run, the account and the
   * period's first day, as in {@code 7-A-1001-20260601}. A hold has none.
   */
  public Optional<String> number() {
    return run == NOT_ISSUED || total.isEmpty()
        ? Optional.empty()
        : Optional.of(
            run + "-" + accountId + "-" + DateTimeFormatter.BASIC_ISO_DATE.format(period.from()));
  }

  /** Decodes everything that it used. */
  public Basis basis() {
    return BasisCodec.decode(evidence, period);
  }

  /** Returns it as a line of a list. A hold shows no amounts but the standing total. */
  public List<@Nullable Object> values() {
    return Arrays.<@Nullable Object>asList(
        accountId,
        period.from().toString(),
        period.to().toString(),
        status.toString(),
        isHeld() ? null : liters,
        isHeld() ? null : estimatedLiters,
        total.orElse(null),
        revision,
        isHeld() ? null : adjustment,
        flags.isEmpty() ? null : String.join(" ", flags),
        standingTotal.orElse(null),
        period.zone().getId(),
        number().orElse(null),
        Strings.emptyToNull(reasonCode),
        Strings.emptyToNull(reason));
  }

  /** Returns it as made by an entry of the ledger. */
  public Bill madeIn(long entry) {
    return with(status, standingTotal, adjustment, entry);
  }

  /** Returns it as it is listed by a run that did not make it, and so adjusts nothing. */
  public Bill unadjusted() {
    return with(status, standingTotal, Amounts.NO_MONEY, run);
  }

  /** Returns this hold, standing before a bill. */
  public Bill before(Bill issued) {
    return with(status, issued.total, adjustment, run);
  }

  /** Returns what ends this hold. */
  public Bill withdrawn() {
    return with(Status.WITHDRAWN, standingTotal, adjustment, NOT_ISSUED);
  }

  /** Returns the revision of this bill that adds a credit or a fee to it. */
  public Bill withExtra(Basis.Extra extra) {
    List<String> marked =
        List.copyOf(new TreeSet<>(Sets.union(Set.copyOf(flags), Set.of(ADJUSTED))));
    return next(
        this,
        status,
        total.orElseThrow().add(extra.amount()),
        marked,
        BasisCodec.encode(basis().withExtra(extra)));
  }

  /** Returns the revision of this bill that says again what an earlier one did. */
  public Bill restoring(Bill earlier) {
    return next(
        earlier, earlier.status, earlier.total.orElseThrow(), earlier.flags, earlier.evidence);
  }

  /** Returns the same revision with another basis, which must give the same amounts. */
  public Bill withBasis(Basis other) {
    return new Bill(
        accountId,
        period,
        status,
        liters,
        estimatedLiters,
        total,
        standingTotal,
        revision,
        adjustment,
        reasonCode,
        reason,
        flags,
        asOf,
        BasisCodec.encode(other),
        run);
  }

  /** Returns the revision that reverses this bill. */
  public Bill cancelled() {
    return next(this, Status.CANCELLED, Amounts.NO_MONEY, List.of(), evidence);
  }

  /** Returns the next revision, for the water of some bill. */
  private Bill next(
      Bill water,
      Status newStatus,
      BigDecimal newTotal,
      List<String> newFlags,
      ByteBuffer newEvidence) {
    boolean none = newStatus == Status.CANCELLED;
    return new Bill(
        accountId,
        period,
        newStatus,
        none ? BigDecimal.ZERO : water.liters,
        none ? BigDecimal.ZERO : water.estimatedLiters,
        Optional.of(newTotal),
        Optional.of(newTotal),
        revision + 1,
        newTotal.subtract(total.orElseThrow()),
        "",
        "",
        newFlags,
        water.asOf,
        newEvidence,
        NOT_ISSUED);
  }

  private Bill with(
      Status newStatus, Optional<BigDecimal> standing, BigDecimal change, long entry) {
    return new Bill(
        accountId,
        period,
        newStatus,
        liters,
        estimatedLiters,
        total,
        standing,
        revision,
        change,
        reasonCode,
        reason,
        flags,
        asOf,
        evidence,
        entry);
  }
}
