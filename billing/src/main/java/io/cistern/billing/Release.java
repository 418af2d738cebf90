package io.cistern.billing;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import io.cistern.account.Meter;
import io.cistern.usage.Hold;
import io.cistern.usage.Rules;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A person's decision to bill an account although its meters hold it. It lasts until the readings
 * can be billed by themselves.
 *
 * @param liters the account's whole usage in the period; 0 if what was measured is accepted
 * @param code of the hold that it released
 * @param source how an estimate was made, or empty
 * @param estimates an estimate's litres by the role of the meters; empty if all are main ones
 */
public record Release(
    Way way,
    BigDecimal liters,
    Hold.Code code,
    String source,
    Signature signature,
    Map<String, BigDecimal> estimates) {
  public Release(Way way, BigDecimal liters, Hold.Code code, String source, Signature signature) {
    this(way, liters, code, source, signature, Map.of());
  }

  /** Where a released bill's litres come from. */
  public enum Way {
    /** From the account's earlier use. */
    ESTIMATE,
    /** From the person. */
    LITERS,
    /** From the meters, as they are. */
    ACCEPT
  }

  /** Holds for readings that are absent, so that those which are there still count. */
  private static final Set<Hold.Code> GAPS =
      Sets.immutableEnumSet(
          Hold.Code.MISSING,
          Hold.Code.SILENT,
          Hold.Code.NO_READING,
          Hold.Code.NO_OPENING_READ,
          Hold.Code.NO_CLOSING_READ);

  /** Holds that are about the account, and that no number of litres would settle. */
  private static final Set<Hold.Code> OF_THE_ACCOUNT =
      Sets.immutableEnumSet(
          Hold.Code.NO_METER,
          Hold.Code.LINK,
          Hold.Code.SHARED_SENSOR,
          Hold.Code.PERIOD_OVERLAP,
          Hold.Code.BOUNDARY,
          Hold.Code.TARIFF);

  /** Holds for a reading that is too large to believe, which a person may vouch for. */
  private static final Set<Hold.Code> TOO_LARGE =
      Sets.immutableEnumSet(Hold.Code.OUTLIER, Hold.Code.MAX_FLOW);

  /** Returns the ways that can settle a hold, given its {@link Hold.Code#label}. */
  public static List<Way> waysFor(String reasonCode) {
    Hold.Code hold = Hold.Code.valueOf(Ascii.toUpperCase(reasonCode));
    return Stream.of(Way.values())
        .filter(way -> waives(way, hold) || TOO_LARGE.contains(hold))
        .toList();
  }

  /**
   * Returns whether it lets a bill pass a hold. Readings that are doubled, say, cannot be accepted.
   */
  public boolean waives(Hold.Code hold) {
    return waives(way, hold);
  }

  private static boolean waives(Way way, Hold.Code hold) {
    return way == Way.ACCEPT ? GAPS.contains(hold) : !OF_THE_ACCOUNT.contains(hold);
  }

  /** Returns the estimate for a role, if it has one, given the litres measured for certain. */
  public Optional<BigDecimal> estimateOf(String role, BigDecimal certain) {
    return Optional.ofNullable(
            (estimates.isEmpty() ? Map.of(Meter.MAIN, liters) : estimates).get(role))
        .map(estimate -> GAPS.contains(code) ? estimate.max(certain) : estimate);
  }

  /** Returns the rules under which a reading that was too large to believe is accepted. */
  public Rules relax(Rules rules) {
    Map<String, Integer> lifted = new HashMap<>();
    if (way == Way.ACCEPT && TOO_LARGE.contains(code)) {
      lifted.put(Rules.Threshold.OUTLIER_TIMES.key(), Integer.MAX_VALUE);
      if (code == Hold.Code.MAX_FLOW) {
        lifted.put(Rules.Threshold.MAX_FLOW.key(), Integer.MAX_VALUE);
      }
    }
    return Rules.of(lifted).over(rules);
  }
}
