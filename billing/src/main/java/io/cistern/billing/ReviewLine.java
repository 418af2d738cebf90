package io.cistern.billing;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A bill as a reviewer of a run sees it.
 *
 * @param exception why to look at it: its hold's code, its first flag, {@code revised}, or empty
 * @param atStake the money in question: for a hold, the greater of its last bill and the price of
 *     what is certain; for a revision, the adjustment; else the total. It is never negative
 */
public record ReviewLine(Bill bill, String exception, BigDecimal atStake) {
  /** The names of {@link #values}. */
  public static final List<String> COLUMNS =
      ImmutableList.<String>builder()
          .add("run", "exception", "at_stake")
          .addAll(Bill.COLUMNS)
          .build();

  /** Returns it as a line of a draft's list. A draft that changes nothing has no number. */
  public List<@Nullable Object> values(Optional<Run> draft) {
    List<@Nullable Object> values =
        new ArrayList<>(
            Arrays.<@Nullable Object>asList(
                draft.map(Run::number).orElse(null),
                Strings.emptyToNull(exception),
                exception.isEmpty() ? null : atStake));
    values.addAll(bill.values());
    return values;
  }

  /** Holds first, then by code, and the most money first. */
  public static final Comparator<ReviewLine> MOST_URGENT_FIRST =
      Comparator.comparing((ReviewLine line) -> !line.bill.isHeld())
          .thenComparing(ReviewLine::exception)
          .thenComparing(ReviewLine::atStake, Comparator.reverseOrder());

  /** Returns the line of a bill. One that stands from an earlier run is no exception. */
  public static ReviewLine of(Bill bill, boolean isNew, BigDecimal ifHeld) {
    if (bill.isHeld()) {
      return new ReviewLine(bill, bill.reasonCode(), ifHeld);
    } else if (isNew && bill.revision() > 1) {
      return new ReviewLine(bill, "revised", bill.adjustment().abs());
    }
    return new ReviewLine(
        bill,
        isNew && !bill.flags().isEmpty() ? bill.flags().get(0) : "",
        bill.total().orElseThrow().abs());
  }
}
