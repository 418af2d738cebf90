package io.cistern.billing;

import com.google.common.collect.Streams;
import io.cistern.CisternException;
import io.cistern.UnavailableException;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.usage.CatchUp;
import io.cistern.usage.Hold;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Rules;
import io.cistern.usage.Timeline;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One account's bill for one period, while it is being worked out. A {@link Drafter} fills it in.
 */
final class Draft {
  final Account account;
  final BillingPeriod period;
  final Optional<Bill> latest;
  final Optional<Bill> issued;

  /** What the issued bill used. */
  final Optional<Basis> earlier;

  final Rules rules;

  private final Instant termsAsOf;

  /** All of the account's meters, whenever they serve. */
  List<Meter> meters = List.of();

  List<MeterSpan> spans = List.of();

  /** The account's nearest period on each side that has a bill or a hold. */
  final Map<Side, History> nearest = new EnumMap<>(Side.class);

  private final RunPlan plan;
  private final Set<MeterSpan> countedElsewhere = new HashSet<>(0);
  private final SortedMap<Integer, Basis.Use> uses = new TreeMap<>();
  private final SortedMap<Integer, Hold> meterHolds = new TreeMap<>();
  private final Set<Hold> holds = new LinkedHashSet<>(0);
  private Optional<Hold> tariffHold = Optional.empty();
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
    this.rules = kept.map(basis -> plan.rules().over(basis.rules())).orElse(plan.rules());
    this.termsAsOf = kept.map(Basis::termsAsOf).orElse(plan.asOf());
  }

  /** Takes the account's meters, and finds those that serve it in the period. */
  void link(List<Meter> all, Timeline timeline) {
    meters = all;
    try {
      spans = timeline.spansOf(all);
    } catch (CisternException e) {
      hold(
          Hold.of(
              Hold.Code.LINK,
              "%s. Correct the account's dated links with meters import",
              String.valueOf(e.getMessage())));
    }
    if (all.isEmpty() && issued.isEmpty()) {
      hold(
          Hold.of(
              Hold.Code.NO_METER,
              "The account has no meter. Give it sensor_ids, or a dated link with meters import"));
    }
    for (int i = 1; i < spans.size(); i++) {
      MeterSpan span = spans.get(i);
      for (int j = i - 1; j >= 0 && spans.get(j).sensorKey().equals(span.sensorKey()); j--) {
        if (spans.get(j).meets(span) && spans.get(j).readsLike(span)) {
          holdShared(
              span,
              true,
              Hold.of(
                  Hold.Code.LINK,
                  "two of its links to this account overlap. Correct them with meters import"));
        }
      }
    }
  }

  /** Tells its meters of the billed period that adjoins on one side, whose boundary they share. */
  void adjoin(Side side, BillingPeriod other) {
    if (side.adjoins(period, other)) {
      Duration length = Duration.between(other.range().from(), other.range().to());
      spans =
          spans.stream()
              .map(
                  span ->
                      side == Side.EARLIER
                          ? span.between(length, span.end().adjoining())
                          : span.between(span.start().adjoining(), length))
              .toList();
    }
  }

  /**
   * Returns whether there is nothing to say: no service in the period, and no bill to take back.
   */
  boolean isIdle() {
    return spans.isEmpty() && !isHeld() && latest.isEmpty();
  }

  boolean isHeld() {
    return !holds.isEmpty() || !meterHolds.isEmpty() || tariffHold.isPresent();
  }

  /** Returns whether its meters now serve it at some time that its issued bill does not cover. */
  boolean hasGainedService() {
    List<Basis.Use> billed = earlier.map(Basis::uses).orElse(List.of());
    return !spans.stream()
        .allMatch(span -> billed.stream().anyMatch(use -> covers(use.source(), span)));
  }

  static boolean covers(MeterSpan outer, MeterSpan inner) {
    return outer.meets(inner) && outer.span().intersect(inner.span()).equals(inner.span());
  }

  void hold(Hold cause) {
    holds.add(cause);
  }

  /**
   * Holds the account over a sensor that has another claim on it.
   *
   * @param counted whether the other claim counts the water in the run's totals
   */
  void holdShared(MeterSpan span, boolean counted, Hold cause) {
    hold(cause.about(span.meter()));
    if (counted) {
      countedElsewhere.add(span.between(Duration.ZERO, Duration.ZERO));
    }
  }

  /** Takes what the span at a position measured. */
  void add(int position, Measurement measured) {
    uses.put(position, Basis.Use.of(measured));
    List<CatchUp> billed =
        earlier.isEmpty()
            ? List.of()
            : earlier.get().uses().stream()
                .filter(use -> use.source().readsLike(measured.source()))
                .flatMap(use -> use.catchUps().stream())
                .toList();
    measured
        .hold()
        .or(() -> measured.holdAfter(billed))
        .ifPresent(cause -> meterHolds.put(position, cause));
  }

  /** Prices what was measured. A fault of the tariff is a reason even beside those of meters. */
  void price(TariffBook book) {
    BigDecimal liters = BigDecimal.ZERO;
    for (Basis.Use use : uses()) {
      liters = liters.add(use.liters()).add(use.estimated());
    }
    try {
      List<Term> terms =
          account.tariff().isEmpty() ? List.of() : book.terms(account.tariff(), termsAsOf, period);
      price = Price.of(account, new Service(period, spans), terms, liters.max(BigDecimal.ZERO));
    } catch (UnavailableException e) {
      throw e;
    } catch (CisternException e) {
      tariffHold = Optional.of(new Hold(Hold.Code.TARIFF, String.valueOf(e.getMessage())));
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
    if (isHeld()) {
      Bill hold = toBill(Bill.Status.HELD, basis(List.of()));
      return latest
          .filter(
              old ->
                  old.reason().equals(hold.reason()) && old.reasonCode().equals(hold.reasonCode()))
          .filter(old -> old.liters().compareTo(hold.liters()) == 0)
          .orElse(hold);
    }
    Basis basis = basis(price.parts());
    if (spans.isEmpty() && issued.isEmpty()) {
      return toBill(Bill.Status.WITHDRAWN, basis);
    }
    boolean estimate =
        uses().stream()
            .flatMap(use -> use.flags().stream())
            .anyMatch(flag -> flag.kind().isEstimate());
    Bill.Status status = estimate ? Bill.Status.ESTIMATED : Bill.Status.BILLED;
    return issued
        .filter(old -> old.status() == status && old.total().equals(Optional.of(price.total())))
        .filter(old -> earlier.orElseThrow().agreesWith(basis))
        .orElseGet(() -> toBill(status, basis));
  }

  String reason() {
    return isHeld() ? allHolds().map(Hold::advice).collect(Collectors.joining(". ")) : "";
  }

  private Stream<Hold> allHolds() {
    return Streams.concat(holds.stream(), meterHolds.values().stream(), tariffHold.stream());
  }

  private Basis basis(List<Basis.Part> parts) {
    return new Basis(Basis.EDITION, account, termsAsOf, rules, List.copyOf(uses()), parts);
  }

  private Bill toBill(Bill.Status status, Basis basis) {
    BigDecimal liters = BigDecimal.ZERO;
    BigDecimal estimated = BigDecimal.ZERO;
    Set<String> flags = new TreeSet<>();
    for (Basis.Use use : basis.uses()) {
      if (countedElsewhere.isEmpty()
          || !countedElsewhere.contains(use.source().between(Duration.ZERO, Duration.ZERO))) {
        liters = liters.add(use.liters());
      }
      estimated = isHeld() ? estimated : estimated.add(use.estimated());
      use.flags().forEach(flag -> flags.add(flag.kind().label()));
      if (!use.annotations().isEmpty()) {
        flags.add("annotated");
      }
    }
    if (!price.ignoredColumns().isEmpty()) {
      flags.add("ignored_column");
    }
    boolean charged = status == Bill.Status.BILLED || status == Bill.Status.ESTIMATED;
    Optional<BigDecimal> total = charged ? Optional.of(price.total()) : Optional.empty();
    Optional<BigDecimal> before = issued.flatMap(Bill::total);
    return new Bill(
        account.id(),
        period,
        status,
        Amounts.trim(liters.add(estimated)),
        Amounts.trim(estimated),
        total,
        total.or(() -> before),
        issued.map(Bill::revision).orElse(0) + (charged ? 1 : 0),
        total.flatMap(now -> before.map(now::subtract)).orElse(Amounts.NO_MONEY),
        isHeld() ? allHolds().findFirst().orElseThrow().code().label() : "",
        reason(),
        List.copyOf(flags),
        plan.asOf(),
        BasisCodec.encode(basis));
  }
}
