package io.cistern.billing.balance;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.account.LinkIndex;
import io.cistern.account.Meter;
import io.cistern.billing.Amounts;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Decision;
import io.cistern.billing.balance.DistrictTally.Doubt;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.price.DaysServed;
import io.cistern.container.Store;
import io.cistern.formula.Rational;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Rules;
import io.cistern.usage.Timeline;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Compares what each district's supply meters measured with what its accounts have been billed for.
 * A supply meter belongs to the district of the account that has it.
 */
public final class WaterBalance {
  /** A supply meter, and its account if it has one. */
  private record Supply(MeterSpan span, Optional<Account> account) {}

  private final Store store;
  private final BillingPeriod period;
  private final String per;
  private final Instant asOf;
  private final Bills ledger;
  private final Timeline timeline;
  private final SortedMap<String, DistrictTally> districts = new TreeMap<>();
  private final ListMultimap<String, Supply> supplyBySensor = LinkedListMultimap.create();
  private final Set<String> present = new HashSet<>();
  private boolean columnSeen;

  private WaterBalance(Store store, BillingPeriod period, String per) {
    this.store = store;
    this.period = period;
    this.per = per;
    this.ledger = new Bills(store);
    this.asOf = store.now();
    this.timeline = new Timeline(store, asOf, period.range(), period.zone());
  }

  /**
   * Returns the districts, by name.
   *
   * @param per the accounts' column that names their district
   */
  public static List<District> of(Store store, BillingPeriod period, String per) {
    return new WaterBalance(store, period, per).all();
  }

  private List<District> all() {
    List<BillingPeriod> billed = ledger.periodsWithDaysOf(period);
    new Accounts(store)
        .asOf(asOf)
        .between("", "")
        .pages(MeterReader.PAGE)
        .forEach(page -> addAccounts(page, billed));
    addRemovedAccounts(billed);
    if (!columnSeen) {
      throw new NotFoundException(
          "Cannot find an account that has a value for '%s' in %s".formatted(per, period));
    }
    findUnclaimedSupply();
    try (MeterReader reader = new MeterReader(store, asOf, Rules.of(store.settings()))) {
      for (List<Supply> page : Iterables.partition(supplyBySensor.values(), MeterReader.PAGE)) {
        reader.read(
            Lists.transform(page, Supply::span), (measured, i) -> addSupply(page.get(i), measured));
      }
    }
    doubtErasedAccounts();
    return districts.entrySet().stream()
        .map(one -> one.getValue().toDistrict(one.getKey()))
        .toList();
  }

  private void addAccounts(List<Account> page, List<BillingPeriod> billed) {
    ListMultimap<String, Meter> meters = timeline.metersOf(page);
    ListMultimap<String, BillHistory> histories =
        Multimaps.index(
            ledger.histories(billed, Lists.transform(page, Account::id), true),
            BillHistory::accountId);
    for (Account account : page) {
      present.add(account.id());
      List<Meter> own = meters.get(account.id());
      Optional<DaysServed> service = serviceOf(account, own);
      spellsOf(account).forEach(spell -> addBills(spell, service, histories.get(account.id())));
    }
  }

  /** The bills of a removed account stand, and count in the district that it had then. */
  private void addRemovedAccounts(List<BillingPeriod> billed) {
    Cursor.of(billed)
        .flatMap(ledger::histories)
        .filter(history -> !present.contains(history.accountId()))
        .forEach(
            history ->
                history
                    .issued()
                    .ifPresent(
                        bill ->
                            spellsOf(bill.basis().account())
                                .forEach(spell -> addBill(spell, bill))));
  }

  /** Erasing takes an account's district, so its water may be missing from any of them. */
  private void doubtErasedAccounts() {
    DistrictTally nameless = districts.get("");
    if (nameless != null
        && nameless.billed().signum() != 0
        && ledger.entriesAfter(0).stream()
            .anyMatch(entry -> entry.decision().kind() == Decision.Kind.ERASE)) {
      districts.values().forEach(district -> district.doubtUnplaced(nameless.billed()));
    }
  }

  /** Notes its supply meters too. Empty if it lacks its meter, or its links make no sense. */
  private Optional<DaysServed> serviceOf(Account account, List<Meter> meters) {
    try {
      for (MeterSpan span : timeline.supplySpansOf(meters)) {
        supplyBySensor.put(span.sensorKey(), new Supply(span, Optional.of(account)));
      }
      return Optional.of(new DaysServed(period, account, timeline.spansOf(meters)))
          .filter(service -> !meters.isEmpty() || !account.needsMeter() || service.isThroughout());
    } catch (CisternException e) {
      return Optional.empty();
    }
  }

  private void addBills(
      Account.Spell spell, Optional<DaysServed> service, List<BillHistory> histories) {
    String id = spell.account().id();
    columnSeen |= !spell.account().value(per).isEmpty();
    Rational covered = Rational.ZERO;
    for (BillHistory history : histories) {
      covered =
          covered.add(history.issued().map(bill -> addBill(spell, bill)).orElse(Rational.ZERO));
    }
    if (histories.stream()
        .flatMap(history -> history.latest().stream())
        .anyMatch(bill -> holds(bill, spell))) {
      districtOf(spell).doubt(Doubt.HELD, id);
    } else if (service.isEmpty()
        || covered.compareTo(service.get().days(spell.from(), spell.to())) < 0) {
      districtOf(spell).doubt(Doubt.NOT_BILLED, id);
    }
    if (spell.account().isUnmetered()) {
      districtOf(spell).doubt(Doubt.UNMETERED, id);
    }
  }

  private static boolean holds(Bill bill, Account.Spell spell) {
    return bill.isHeld()
        && bill.period().from().isBefore(spell.to())
        && bill.period().to().isAfter(spell.from());
  }

  /** Returns how many of the spell's days the bill covers. */
  private Rational addBill(Account.Spell spell, Bill bill) {
    DaysServed billed = DaysServed.of(bill.basis(), bill.period());
    Rational days = billed.days(spell.from(), spell.to());
    if (days.signum() > 0) {
      DistrictTally district = districtOf(spell);
      district.bill(
          Amounts.liters(Rational.of(bill.liters()).multiply(days).divide(billed.days())));
      if (bill.status() == Bill.Status.ESTIMATED) {
        district.doubt(Doubt.BILL_ESTIMATED, bill.accountId());
      }
      if (!days.equals(billed.days())
          || !period.midnight(spell.from()).equals(bill.period().midnight(spell.from()))) {
        district.doubt(Doubt.BILL_SHARED_OUT, bill.accountId());
      }
    }
    return days;
  }

  private void findUnclaimedSupply() {
    List<String> sensors = new LinkIndex(store).sensorsWith(Meter.SUPPLY).toList();
    for (MeterSpan whole : timeline.ofSensors(sensors).values()) {
      if (whole.meter().isSupply()
          && !whole.meter().isLink()
          && !supplyBySensor.containsKey(whole.sensorKey())) {
        supplyBySensor.put(whole.sensorKey(), new Supply(whole, Optional.empty()));
      }
    }
  }

  private void addSupply(Supply supply, Measurement measured) {
    String sensor = supply.span.meter().sensorId();
    boolean shared =
        supplyBySensor.get(supply.span.sensorKey()).stream()
                .filter(other -> other.span.meets(supply.span) && other.span.readsLike(supply.span))
                .count()
            > 1;
    for (Account.Spell spell : spellsOf(supply.account.orElseGet(() -> Account.blank("")))) {
      TimeRange days = new TimeRange(period.midnight(spell.from()), period.midnight(spell.to()));
      if (days.intersect(supply.span.span()).isEmpty()) {
        continue;
      }
      DistrictTally district = districtOf(spell);
      district.supply(measured.liters(days).add(measured.estimated(days)));
      if (measured.hold().isPresent()) {
        district.doubt(
            Doubt.SUPPLY_UNREADABLE, sensor + " (" + measured.hold().get().advice() + ")");
      } else if (measured.flags().stream().anyMatch(flag -> flag.kind().isEstimate())) {
        district.doubt(Doubt.SUPPLY_ESTIMATED, sensor);
      }
      if (shared || supply.account.isEmpty()) {
        district.doubt(shared ? Doubt.SUPPLY_SHARED : Doubt.SUPPLY_UNCLAIMED, sensor);
      }
    }
  }

  /** Cuts the period only where the account moves to another district. */
  private List<Account.Spell> spellsOf(Account account) {
    List<Account.Spell> spells = new ArrayList<>(1);
    for (Account.Spell next : account.spells(period.from(), period.to())) {
      int last = spells.size() - 1;
      if (last >= 0 && spells.get(last).account().value(per).equals(next.account().value(per))) {
        spells.set(last, new Account.Spell(spells.get(last).from(), next.to(), next.account()));
      } else {
        spells.add(next);
      }
    }
    return spells;
  }

  private DistrictTally districtOf(Account.Spell spell) {
    return districts.computeIfAbsent(spell.account().value(per), name -> new DistrictTally());
  }
}
