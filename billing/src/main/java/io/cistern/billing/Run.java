package io.cistern.billing;

import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the ledger: a bill run, or a person's decision. Entries are only ever added, and a
 * run that would change nothing is not recorded.
 *
 * @param number counts the store's entries from 1, in the order of their commits
 * @param token tells it from every other run, also of other stores
 * @param rowTokens what marks its rows in BILLS: one for each task, which begins with its token
 * @param periods its own period, and the adjoining ones that it revised
 * @param asOf the last arrival time that it saw
 * @param chosen whether it billed a chosen set of accounts, and so did not look for unbilled water
 * @param unbilled the largest {@link #MAX_UNBILLED} cases
 * @param at when it was committed
 */
public record Run(
    long number,
    String token,
    List<String> rowTokens,
    BillingPeriod period,
    List<BillingPeriod> periods,
    Instant asOf,
    boolean chosen,
    Totals totals,
    List<Unbilled> unbilled,
    Decision decision,
    Instant at) {
  public static final int MAX_UNBILLED = 100;

  /** The names of {@link #values}. */
  public static final List<String> COLUMNS =
      List.of(
          "run",
          "kind",
          "of_run",
          "at",
          "by",
          "period_start",
          "period_end",
          "zone",
          "issued",
          "revised",
          "adjustments",
          "reason");

  /** Returns it as a line of the ledger. */
  public List<@Nullable Object> values() {
    return Arrays.<@Nullable Object>asList(
        number,
        decision.kind().toString(),
        decision.target() == 0 ? null : decision.target(),
        at,
        Strings.emptyToNull(decision.signature().by()),
        period.from().toString(),
        period.to().toString(),
        period.zone().getId(),
        issues() ? totals.issued() : null,
        issues() ? totals.revised() : null,
        issues() ? totals.adjustments() : null,
        Strings.emptyToNull(decision.signature().reason()));
  }

  /** Returns the litres that no account had, unless it did not look for them. */
  public Optional<BigDecimal> unbilledLiters() {
    return chosen ? Optional.empty() : Optional.of(totals.unbilledLiters());
  }

  /**
   * Returns whether its bills count. Those of a draft do not, until an approval takes them over.
   */
  public boolean issues() {
    return decision.kind().issues();
  }

  /** Returns whether the two could have a bill, or a boundary between bills, in common. */
  public boolean touches(Run other) {
    return periods.stream().anyMatch(own -> other.periods.stream().anyMatch(own::touches));
  }

  /** Returns another entry about the same rows. */
  public Run as(long newNumber, String newToken, Decision newDecision, Instant when) {
    return new Run(
        newNumber,
        newToken,
        rowTokens,
        period,
        periods,
        asOf,
        chosen,
        totals,
        unbilled,
        newDecision,
        when);
  }
}
