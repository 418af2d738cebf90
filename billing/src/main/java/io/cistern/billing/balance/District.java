package io.cistern.billing.balance;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.cistern.billing.Amounts;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The water balance of the accounts that share a value.
 *
 * @param name that value; empty for the accounts without one, and for supply meters of no account
 * @param supplied empty unless it has supply meters and all of them can be read
 * @param notes why it is estimated or incomplete
 */
public record District(
    String name,
    Optional<BigDecimal> supplied,
    BigDecimal billed,
    Status status,
    List<String> notes) {
  /** How far its figures can be trusted, from best to worst. */
  public enum Status {
    WHOLE,
    ESTIMATED,
    INCOMPLETE
  }

  /** Returns the names of {@link #values}, given the column that tells the districts apart. */
  public static List<String> columns(String per) {
    List<String> figures =
        List.of("supplied_liters", "billed_liters", "lost_liters", "status", "note");
    return Lists.asList(
        figures.contains(per) ? "account_" + per : per, figures.toArray(String[]::new));
  }

  /** Returns what was supplied and not billed; empty if some of either is unknown. */
  public Optional<BigDecimal> lost() {
    return supplied
        .filter(liters -> status != Status.INCOMPLETE)
        .map(liters -> Amounts.trim(liters.subtract(billed)));
  }

  public List<@Nullable Object> values() {
    return Arrays.<@Nullable Object>asList(
        Strings.emptyToNull(name),
        supplied.orElse(null),
        billed,
        lost().orElse(null),
        Ascii.toLowerCase(status.name()),
        Strings.emptyToNull(String.join(". ", notes)));
  }
}
