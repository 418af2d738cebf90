package io.cistern.billing.price;

import com.google.common.collect.Comparators;
import io.cistern.account.LinkIndex;
import io.cistern.account.Meter;
import io.cistern.account.UtilityCalendar;
import io.cistern.billing.BillingPeriod;
import io.cistern.container.Store;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.TariffVersion;
import io.cistern.tariff.Tariffs;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the tariff versions of periods, reading and compiling each once. Use from one thread. */
public final class TariffBook {
  private record Question(String name, Instant asOf, BillingPeriod period) {}

  private final Store store;
  private final Tariffs tariffs;
  private final Map<Instant, UtilityCalendar> calendars = new HashMap<>();
  private final Map<String, Boolean> roles = new HashMap<>(Map.of(Meter.DEDUCT, true));
  private final Map<Question, List<TariffTerm>> answers = new HashMap<>();
  private final Map<String, Tariff> compiled = new HashMap<>();

  public TariffBook(Store store) {
    this.store = store;
    this.tariffs = new Tariffs(store);
  }

  /** Returns the terms in order. They leave out any days before the tariff's first version. */
  public List<TariffTerm> terms(String name, Instant asOf, BillingPeriod period) {
    return name.isEmpty()
        ? List.of()
        : answers.computeIfAbsent(new Question(name, asOf, period), this::find);
  }

  UtilityCalendar calendar(Instant asOf) {
    return calendars.computeIfAbsent(asOf, time -> UtilityCalendar.read(store, time));
  }

  /** Returns whether a name is that of a role which some meter of the utility has had. */
  boolean isRole(String name) {
    return roles.computeIfAbsent(
        name, role -> new LinkIndex(store).sensorsWith(role).first().isPresent());
  }

  private List<TariffTerm> find(Question question) {
    BillingPeriod period = question.period();
    List<TariffVersion> versions = tariffs.asOf(question.asOf()).versions(question.name());
    List<TariffTerm> terms = new ArrayList<>();
    for (int i = 0; i < versions.size(); i++) {
      TariffVersion version = versions.get(i);
      LocalDate next = i + 1 < versions.size() ? versions.get(i + 1).effective() : LocalDate.MAX;
      LocalDate from = Comparators.max(version.effective(), period.from());
      LocalDate to = Comparators.min(next, period.to());
      if (from.isBefore(to)) {
        Tariff tariff = compiled.computeIfAbsent(version.id(), id -> version.parse());
        terms.add(new TariffTerm(version.id(), tariff, from, to));
      }
    }
    return terms;
  }
}
