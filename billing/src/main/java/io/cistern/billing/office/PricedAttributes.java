package io.cistern.billing.office;

import io.cistern.account.Account;
import io.cistern.billing.price.TariffInputs;
import io.cistern.container.Names;
import io.cistern.container.Store;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.TariffVersion;
import io.cistern.tariff.Tariffs;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The attributes that some accounts' prices may depend on, under any version of their tariffs. */
final class PricedAttributes {
  private record Terms(String tariff, String rateClass, Optional<Instant> asOf) {}

  private record Rates(Tariff tariff, String rateClass) {}

  private final Tariffs tariffs;
  private final Set<Terms> seen = new HashSet<>();
  private final Map<String, Tariff> compiled = new HashMap<>();
  private final Set<Rates> rates = new HashSet<>();

  PricedAttributes(Store store) {
    this.tariffs = new Tariffs(store);
  }

  /** Adds the terms of an account at all its dates, with the tariffs of now or of a time. */
  void add(Account account, Optional<Instant> asOf) {
    for (Account.Spell spell : account.spells(LocalDate.MIN, LocalDate.MAX)) {
      Terms terms = new Terms(spell.account().tariff(), spell.account().rateClass(), asOf);
      if (seen.add(terms)) {
        add(terms);
      }
    }
  }

  boolean includes(String attribute) {
    String name = Names.fold(attribute);
    return name.equals(TariffInputs.OVERRIDES)
        || rates.stream().anyMatch(one -> one.tariff.asksFor(one.rateClass, name));
  }

  /** A run may give any tariff or class to an account that names none. */
  private void add(Terms terms) {
    Tariffs stored = terms.asOf.map(tariffs::asOf).orElse(tariffs);
    for (TariffVersion version :
        terms.tariff.isEmpty() ? stored.all() : stored.versions(terms.tariff)) {
      Tariff tariff = compiled.computeIfAbsent(version.id(), id -> version.parse());
      tariff.classes().stream()
          .filter(
              name -> terms.rateClass.isEmpty() || name.equalsIgnoreCase(terms.rateClass.strip()))
          .forEach(name -> rates.add(new Rates(tariff, name)));
    }
  }
}
