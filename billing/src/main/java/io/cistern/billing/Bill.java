package io.cistern.billing;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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
    ByteBuffer evidence) {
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
          "reason_code",
          "reason");

  /** How a bill came out. */
  public enum Status {
    BILLED,
    ESTIMATED,
    HELD,
    /** Ends a hold for which no bill is due after all. No list shows it. */
    WITHDRAWN;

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
        Strings.emptyToNull(reasonCode),
        Strings.emptyToNull(reason));
  }

  /** Returns it as it is listed by a run that did not make it, and so adjusts nothing. */
  public Bill unadjusted() {
    return with(status, standingTotal, Amounts.NO_MONEY, asOf);
  }

  /** Returns this hold, standing before a bill. */
  public Bill before(Bill issued) {
    return with(status, issued.total, adjustment, asOf);
  }

  /** Returns what ends this hold. */
  public Bill withdrawn(Instant when) {
    return with(Status.WITHDRAWN, standingTotal, adjustment, when);
  }

  private Bill with(
      Status newStatus, Optional<BigDecimal> standing, BigDecimal change, Instant when) {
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
        when,
        evidence);
  }
}
