package io.cistern.billing.price;

import io.cistern.account.Meter;
import io.cistern.billing.Basis;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An account's litres in a period, by the {@link Meter#role} of the meters that it has. */
public record RoleLiters(Map<String, BigDecimal> byRole) {
  /** Returns what a bill's meters measured, with their estimates. */
  public static RoleLiters of(List<Basis.Use> uses) {
    Map<String, BigDecimal> byRole = new TreeMap<>();
    for (Basis.Use use : uses) {
      byRole.merge(use.source().meter().role(), use.liters().add(use.estimated()), BigDecimal::add);
    }
    byRole.replaceAll((role, liters) -> liters.max(BigDecimal.ZERO));
    return new RoleLiters(byRole);
  }

  public BigDecimal of(String role) {
    return byRole.getOrDefault(role, BigDecimal.ZERO);
  }

  /** Returns the water that the account took. That of a deduct meter is part of the main's. */
  public BigDecimal delivered() {
    BigDecimal sum = BigDecimal.ZERO;
    for (Map.Entry<String, BigDecimal> role : byRole.entrySet()) {
      sum = role.getKey().equals(Meter.DEDUCT) ? sum : sum.add(role.getValue());
    }
    return sum;
  }

  public boolean isAllMain() {
    return byRole.isEmpty() || (byRole.size() == 1 && byRole.containsKey(Meter.MAIN));
  }
}
