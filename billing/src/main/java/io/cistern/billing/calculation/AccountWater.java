package io.cistern.billing.calculation;

import com.google.common.collect.Lists;
import io.cistern.account.Meter;
import io.cistern.billing.Amounts;
import io.cistern.billing.Basis;
import io.cistern.billing.Release;
import io.cistern.billing.price.RoleLiters;
import io.cistern.usage.Hold;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The litres to price for an account: those of its meters, or those of a release.
 *
 * @param released whether a release stands in for meters that would hold the account
 * @param holds why its meters cannot be billed
 */
record AccountWater(RoleLiters liters, boolean released, List<Hold> holds) {
  static AccountWater of(List<MeteredUse> metered, Optional<Release> release) {
    RoleLiters measured = RoleLiters.of(Lists.transform(metered, MeteredUse::use));
    List<Hold> holds = new ArrayList<>(0);
    Set<String> heldRoles = new TreeSet<>();
    for (MeteredUse one : metered) {
      if (one.hold().isPresent()) {
        holds.add(one.hold().get());
        heldRoles.add(one.use().source().meter().role());
      }
    }
    if (holds.isEmpty() && deductsTooMuch(measured)) {
      holds.add(deductHold(measured));
      heldRoles.add(Meter.MAIN);
    }
    if (holds.isEmpty()
        || release.isEmpty()
        || !holds.stream().map(Hold::code).allMatch(release.get()::waives)) {
      return new AccountWater(measured, false, holds);
    }
    Optional<RoleLiters> given = given(release.get(), certain(metered), heldRoles);
    if (given.isPresent() && !deductsTooMuch(given.get())) {
      return new AccountWater(given.get(), true, List.of());
    }
    holds.add(
        given
            .map(AccountWater::deductHold)
            .orElseGet(
                () ->
                    Hold.of(
                        holds.get(0).code(),
                        "The release does not tell the litres of each role, %s. Given litres are the whole account's, and settle one role other than deduct",
                        heldRoles)));
    return new AccountWater(measured, false, holds);
  }

  /** Roles whose meters are sound keep what they measured. */
  private static Optional<RoleLiters> given(Release release, RoleLiters certain, Set<String> held) {
    Map<String, BigDecimal> byRole = new TreeMap<>(certain.byRole());
    for (String role : held) {
      Optional<BigDecimal> liters =
          switch (release.way()) {
            case ACCEPT -> Optional.of(certain.of(role));
            case ESTIMATE -> release.estimateOf(role, certain.of(role));
            case LITERS ->
                Optional.of(release.liters().subtract(certain.delivered()).add(certain.of(role)))
                    .filter(
                        rest ->
                            held.size() == 1 && !role.equals(Meter.DEDUCT) && rest.signum() >= 0);
          };
      if (liters.isEmpty()) {
        return Optional.empty();
      }
      byRole.put(role, liters.get());
    }
    return Optional.of(new RoleLiters(byRole));
  }

  /** Returns what the meters measured, with the estimates of those that are not held. */
  private static RoleLiters certain(List<MeteredUse> metered) {
    Map<String, BigDecimal> byRole = new TreeMap<>();
    for (MeteredUse one : metered) {
      Basis.Use use = one.use();
      byRole.merge(
          use.source().meter().role(),
          use.liters().add(one.hold().isPresent() ? BigDecimal.ZERO : use.estimated()),
          BigDecimal::add);
    }
    byRole.replaceAll((role, liters) -> liters.max(BigDecimal.ZERO));
    return new RoleLiters(byRole);
  }

  private static boolean deductsTooMuch(RoleLiters liters) {
    return liters.of(Meter.DEDUCT).compareTo(liters.of(Meter.MAIN)) > 0;
  }

  private static Hold deductHold(RoleLiters liters) {
    return Hold.of(
        Hold.Code.DEDUCT,
        "Its deduct meters have %s L, more than the %s L of the main meters that feed them. Check their readings, units and roles",
        Amounts.trim(liters.of(Meter.DEDUCT)).toPlainString(),
        Amounts.trim(liters.of(Meter.MAIN)).toPlainString());
  }
}
