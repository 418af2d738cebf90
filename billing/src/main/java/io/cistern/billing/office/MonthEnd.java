package io.cistern.billing.office;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.TimeRange;
import io.cistern.UnavailableException;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.account.Meter;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.price.DaysServed;
import io.cistern.container.Store;
import io.cistern.usage.MeterReader;
import io.cistern.usage.Timeline;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * What has and has not been billed of some days, over all the cycles and periods that reach them.
 */
public final class MonthEnd {
  /**
   * Days on which an account was served, and that no bill covers.
   *
   * @param to the first day after them
   * @param reason the code of the hold on them, or {@link #NOT_BILLED}
   */
  public record Gap(String accountId, LocalDate from, LocalDate to, String reason) {
    /** The names of {@link #values}. */
    public static final List<String> COLUMNS =
        List.of("account_id", "from", "to", "days", "reason");

    public long days() {
      return ChronoUnit.DAYS.between(from, to);
    }

    public List<Object> values() {
      return List.of(accountId, from.toString(), to.toString(), days(), reason);
    }
  }

  /** The reason of days that no run has reached. */
  public static final String NOT_BILLED = "not_billed";

  private final Store store;
  private final BillingPeriod days;
  private final Bills ledger;
  private final Instant asOf;
  private final List<BillingPeriod> periods;

  public MonthEnd(Store store, BillingPeriod days) {
    this.store = store;
    this.days = days;
    this.ledger = new Bills(store);
    this.asOf = store.now();
    this.periods = ledger.periodsWithDaysOf(days);
  }

  /** Returns where each period stands that has a bill or a hold for some of the days. */
  public List<Standing> periods() {
    return periods.stream()
        .map(period -> Standing.of(ledger, period))
        .filter(one -> one.billed() + one.estimated() + one.held() > 0)
        .toList();
  }

  /** Returns the days not billed, by account. */
  public Cursor<Gap> gaps() {
    Timeline timeline = new Timeline(store, asOf, days.range(), days.zone());
    return new Accounts(store)
        .asOf(asOf)
        .between("", "")
        .pages(MeterReader.PAGE)
        .flatMap(
            accounts -> {
              ListMultimap<String, Meter> meters = timeline.metersOf(accounts);
              ListMultimap<String, BillHistory> histories =
                  Multimaps.index(
                      ledger.histories(periods, Lists.transform(accounts, Account::id), true),
                      BillHistory::accountId);
              return Cursor.of(accounts)
                  .flatMap(
                      account ->
                          Cursor.of(
                              gapsOf(
                                  account.id(),
                                  served(timeline, account, meters.get(account.id())),
                                  histories.get(account.id()))));
            });
  }

  /**
   * An account that lacks its meter, or has links that make no sense, is taken as served
   * throughout.
   */
  private List<TimeRange> served(Timeline timeline, Account account, List<Meter> meters) {
    try {
      return meters.isEmpty() && account.needsMeter()
          ? List.of(days.range())
          : new DaysServed(days, account, timeline.spansOf(meters)).times();
    } catch (UnavailableException e) {
      throw e;
    } catch (CisternException e) {
      return List.of(days.range());
    }
  }

  private List<Gap> gapsOf(String accountId, List<TimeRange> served, List<BillHistory> histories) {
    RangeMap<LocalDate, String> open = TreeRangeMap.create();
    served.forEach(span -> open.putCoalescing(dates(span, days.zone()), NOT_BILLED));
    for (BillHistory history : histories) {
      history
          .latest()
          .filter(Bill::isHeld)
          .ifPresent(
              hold ->
                  List.copyOf(open.subRangeMap(dates(hold.period())).asMapOfRanges().keySet())
                      .forEach(range -> open.putCoalescing(range, hold.reasonCode())));
    }
    for (BillHistory history : histories) {
      history.issued().ifPresent(bill -> covered(bill).forEach(open::remove));
    }
    return open.asMapOfRanges().entrySet().stream()
        .map(
            gap ->
                new Gap(
                    accountId,
                    gap.getKey().lowerEndpoint(),
                    gap.getKey().upperEndpoint(),
                    gap.getValue()))
        .toList();
  }

  /** A link that was lengthened after the bill leaves days of its period unbilled. */
  private static List<Range<LocalDate>> covered(Bill bill) {
    return Lists.transform(
        DaysServed.of(bill.basis(), bill.period()).times(),
        time -> dates(time, bill.period().zone()));
  }

  private static Range<LocalDate> dates(BillingPeriod period) {
    return Range.closedOpen(period.from(), period.to());
  }

  private static Range<LocalDate> dates(TimeRange span, ZoneId zone) {
    return Range.closedOpen(
        LocalDate.ofInstant(span.from(), zone),
        LocalDate.ofInstant(span.to().minusNanos(1), zone).plusDays(1));
  }
}
