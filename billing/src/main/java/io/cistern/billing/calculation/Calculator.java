package io.cistern.billing.calculation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Table;
import io.cistern.account.Meter;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.price.TariffBook;
import io.cistern.billing.price.WinterUse;
import io.cistern.container.Store;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Rules;
import io.cistern.usage.Timeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Links, measures and prices many accounts with a few scans for all of them. */
public final class Calculator implements AutoCloseable {
  private final Store store;
  private final RunPlan plan;
  private final NearestBills nearestBills;
  private final Map<Rules, MeterReader> readers = new HashMap<>();
  private final TariffBook book;

  public Calculator(Store store, RunPlan plan, NearestBills nearestBills) {
    this.store = store;
    this.plan = plan;
    this.nearestBills = nearestBills;
    this.book = new TariffBook(store);
  }

  /**
   * Works out a bill for each of the terms, in their order. No two may be for one account and
   * period. For those of other periods, the run's own counts as billed.
   *
   * @param dense whether they are for all the accounts from the first to the last
   */
  public List<Calculation> calculate(List<BillTerms> all, boolean dense) {
    Table<BillingPeriod, Side, Map<String, BillHistory>> found = HashBasedTable.create();
    Multimaps.index(all, BillTerms::period)
        .asMap()
        .forEach(
            (period, some) -> {
              List<String> ids = some.stream().map(terms -> terms.account().id()).toList();
              for (Side side : Side.values()) {
                found.put(period, side, nearestBills.find(period, side, ids, dense));
              }
            });
    List<LinkedAccount> accounts = new ArrayList<>(all.size());
    List<Map<Side, BillHistory>> nearest = new ArrayList<>(all.size());
    for (LinkedAccount account : link(all)) {
      Map<Side, BillHistory> sides = new EnumMap<>(Side.class);
      for (Side side : Side.values()) {
        BillHistory history =
            requireNonNull(found.get(account.terms().period(), side))
                .get(account.terms().account().id());
        if (history != null) {
          sides.put(side, history);
          account = history.issued().isPresent() ? account.beside(side, history.period()) : account;
        }
        account = account.beside(side, plan.request().period());
      }
      accounts.add(account);
      nearest.add(sides);
    }
    List<List<MeteredUse>> uses = measure(accounts);
    WinterUse winters = nearestBills.winterOf(Lists.transform(all, terms -> terms.account().id()));
    return IntStream.range(0, accounts.size())
        .mapToObj(i -> new Calculation(accounts.get(i), nearest.get(i), uses.get(i), book, winters))
        .toList();
  }

  /** Finds the meters for each of the terms, in their order. */
  List<LinkedAccount> link(List<BillTerms> all) {
    IdentityHashMap<BillTerms, LinkedAccount> linked = new IdentityHashMap<>();
    Multimaps.index(all, BillTerms::period)
        .asMap()
        .forEach(
            (period, some) -> {
              Timeline timeline = new Timeline(store, plan.asOf(), period.range(), period.zone());
              ListMultimap<String, Meter> meters =
                  timeline.metersOf(some.stream().map(BillTerms::account).toList());
              some.forEach(
                  terms ->
                      linked.put(
                          terms,
                          LinkedAccount.of(terms, meters.get(terms.account().id()), timeline)));
            });
    return all.stream().map(terms -> requireNonNull(linked.get(terms))).toList();
  }

  /** Returns the keys of the sensors whose readings a meter's datastream is made of. */
  public Set<String> sensorsBehind(Meter meter) {
    return reader(plan.rules()).sensorsBehind(meter);
  }

  @Override
  public void close() {
    readers.values().forEach(MeterReader::close);
  }

  private MeterReader reader(Rules rules) {
    return readers.computeIfAbsent(rules, unused -> new MeterReader(store, plan.asOf(), rules));
  }

  /** Returns what each span of each account measured. */
  private List<List<MeteredUse>> measure(List<LinkedAccount> accounts) {
    record Slot(BillTerms terms, MeterSpan span, MeteredUse[] uses, int position) {}
    List<List<MeteredUse>> all = new ArrayList<>(accounts.size());
    ListMultimap<Rules, Slot> slots = ArrayListMultimap.create();
    for (LinkedAccount account : accounts) {
      MeteredUse[] uses = new MeteredUse[account.spans().size()];
      all.add(Arrays.asList(uses));
      for (int i = 0; i < uses.length; i++) {
        slots.put(
            account.terms().rules(), new Slot(account.terms(), account.spans().get(i), uses, i));
      }
    }
    for (Rules rules : slots.keySet()) {
      for (List<Slot> page : Lists.partition(slots.get(rules), 2 * MeterReader.PAGE)) {
        reader(rules)
            .read(
                Lists.transform(page, Slot::span),
                (measured, index) -> {
                  Slot slot = page.get(index);
                  slot.uses[slot.position] = MeteredUse.of(measured, slot.terms);
                });
      }
    }
    return all;
  }
}
