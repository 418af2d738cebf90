package io.cistern.billing;

import com.google.common.collect.Iterables;
import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.UnavailableException;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.usage.Flag;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterSpan;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** One account's bill for one period, while it is being worked out. */
final class Draft {
  final Account account;
  final BillingPeriod period;
  final Optional<Bill> latest;
  final Optional<Bill> issued;

  /** What the issued bill used. */
  final Optional<Basis> earlier;

  /** All of the account's meters, whenever they serve. */
  List<Meter> meters = List.of();

  List<MeterSpan> spans = List.of();

  private final Instant termsAsOf;
  private final RunPlan plan;
  private final Set<MeterSpan> countedElsewhere = new HashSet<>(0);
  private final SortedMap<Integer, Basis.Use> uses = new TreeMap<>();
  private final SortedMap<Integer, String> meterProblems = new TreeMap<>();
  private final List<String> problems = new ArrayList<>(0);
  private final List<BigDecimal> termLiters = new ArrayList<>(1);
  private List<Term> terms = List.of();
  private Price price = new Price(List.of());

  /**
   * Starts a draft. An account that has been billed for the period keeps the terms of that bill,
   * unless the current ones are asked for.
   */
  Draft(Account current, BillingPeriod period, Optional<History> history, RunPlan plan) {
    BillRequest request = plan.request();
    this.period = period;
    this.plan = plan;
    this.latest = history.flatMap(History::latest);
    this.issued = history.flatMap(History::issued);
    this.earlier = issued.map(Bill::basis);
    Optional<Basis> kept =
        earlier.filter(basis -> !request.currentTerms() || !period.equals(request.period()));
    this.account =
        kept.map(Basis::account)
            .orElseGet(() -> current.withDefaults(request.tariff(), request.rateClass()));
    this.termsAsOf = kept.map(Basis::termsAsOf).orElse(plan.asOf());
  }

  /** Takes the account's meters, and finds those that serve it in the period. */
  void link(List<Meter> all) {
    meters = all;
    try {
      spans = MeterSpan.of(all, period.range(), period.zone());
    } catch (CisternException e) {
      hold(e.getMessage() + ". Correct the account's dated links with meters import");
    }
    if (all.isEmpty() && issued.isEmpty()) {
      hold("The account has no meter. Give it sensor_ids, or a dated link with meters import");
    }
    for (int i = 1; i < spans.size(); i++) {
      for (int j = i - 1;
          j >= 0 && spans.get(j).sensorKey().equals(spans.get(i).sensorKey());
          j--) {
        if (spans.get(j).meets(spans.get(i)) && readAlike(spans.get(j), spans.get(i))) {
          holdShared(
              spans.get(i),
              true,
              "two of its links to this account overlap. Correct them with meters import");
        }
      }
    }
  }

  /**
   * Returns whether there is nothing to say: no service in the period, and no bill to take back.
   */
  boolean isIdle() {
    return spans.isEmpty() && !isHeld() && latest.isEmpty();
  }

  boolean isHeld() {
    return !problems.isEmpty() || !meterProblems.isEmpty();
  }

  void hold(String reason) {
    if (!problems.contains(reason)) {
      problems.add(reason);
    }
  }

  /**
   * Holds the account over a sensor that has another claim on it.
   *
   * @param counted whether the other claim counts the water in the run's totals
   */
  void holdShared(MeterSpan span, boolean counted, String cause) {
    hold("Sensor " + span.meter().sensorId() + ": " + cause);
    if (counted) {
      countedElsewhere.add(span);
    }
  }

  void findTerms(TariffBook book) {
    try {
      terms =
          account.tariff().isEmpty() ? List.of() : book.terms(account.tariff(), termsAsOf, period);
    } catch (UnavailableException e) {
      throw e;
    } catch (CisternException e) {
      hold(String.valueOf(e.getMessage()));
    }
    termLiters.addAll(Collections.nCopies(terms.size(), BigDecimal.ZERO));
  }

  /** Takes what the span at a position measured. */
  void add(int position, Measurement measured) {
    Basis.Use use = Basis.Use.of(measured);
    uses.put(position, use);
    measured.problem().ifPresent(problem -> meterProblems.put(position, problem));
    for (int i = 0; i < terms.size(); i++) {
      TimeRange range = terms.get(i).range();
      BigDecimal liters =
          range.equals(period.range())
              ? use.liters().add(use.estimated())
              : measured.liters(range).add(measured.estimated(range));
      termLiters.set(i, termLiters.get(i).add(liters));
    }
  }

  /** Prices what was measured. A fault of the tariff is a reason even beside those of meters. */
  void price() {
    if (isHeld()) {
      termLiters.replaceAll(liters -> liters.max(BigDecimal.ZERO));
    }
    try {
      price = Price.of(account, new Service(period, spans), terms, termLiters);
    } catch (CisternException e) {
      hold(String.valueOf(e.getMessage()));
    }
  }

  Price priced() {
    return price;
  }

  Collection<Basis.Use> uses() {
    return uses.values();
  }

  /** Returns what the ledger should say now: the very {@link #latest} bill if nothing changed. */
  Bill conclude() {
    Basis basis =
        new Basis(
            account,
            termsAsOf,
            plan.rules(),
            List.copyOf(uses()),
            isHeld() ? List.of() : price.parts());
    if (isHeld()) {
      Bill hold = toBill(basis, Optional.empty(), issued.map(Bill::revision).orElse(0));
      return latest
          .filter(
              old ->
                  old.reason().equals(hold.reason()) && old.liters().compareTo(hold.liters()) == 0)
          .orElse(hold);
    }
    if (spans.isEmpty() && issued.isEmpty()) {
      return toBill(basis, Optional.empty(), 0);
    }
    Optional<BigDecimal> total = Optional.of(price.total());
    return issued
        .filter(old -> old.total().equals(total) && earlier.orElseThrow().agreesWith(basis))
        .orElseGet(() -> toBill(basis, total, issued.map(Bill::revision).orElse(0) + 1));
  }

  String reason() {
    return isHeld() ? String.join(". ", Iterables.concat(problems, meterProblems.values())) : "";
  }

  private Bill toBill(Basis basis, Optional<BigDecimal> total, int revision) {
    BigDecimal liters = BigDecimal.ZERO;
    BigDecimal estimated = BigDecimal.ZERO;
    boolean filled = false;
    Set<String> flags = new TreeSet<>();
    for (Basis.Use use : basis.uses()) {
      if (countedElsewhere.isEmpty() || !countedElsewhere.contains(use.source())) {
        liters = liters.add(use.liters());
      }
      estimated = isHeld() ? estimated : estimated.add(use.estimated());
      for (Flag flag : use.flags()) {
        flags.add(flag.kind().label());
        filled |= flag.kind() == Flag.Kind.MISSING;
      }
      if (!use.annotations().isEmpty()) {
        flags.add("annotated");
      }
    }
    Bill.Status charged = filled ? Bill.Status.ESTIMATED : Bill.Status.BILLED;
    return new Bill(
        account.id(),
        period,
        total.isPresent() ? charged : isHeld() ? Bill.Status.HELD : Bill.Status.WITHDRAWN,
        Amounts.trim(liters.add(estimated)),
        Amounts.trim(estimated),
        total,
        revision,
        total
            .flatMap(now -> issued.flatMap(Bill::total).map(now::subtract))
            .orElse(Amounts.NO_MONEY),
        reason(),
        List.copyOf(flags),
        plan.asOf(),
        BasisCodec.encode(basis));
  }

  /** A compound meter has one sensor with a column for each of its registers. */
  private static boolean readAlike(MeterSpan one, MeterSpan other) {
    return one.meter().datastream().equalsIgnoreCase(other.meter().datastream())
        && one.meter().column().equalsIgnoreCase(other.meter().column());
  }
}
