package io.cistern.billing.run;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.cistern.CisternException;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.account.Meter;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Timeline;
import java.time.Instant;
import java.util.List;

/** Refuses a period that cannot be meant, before any task starts. */
public final class PeriodCheck {
  private PeriodCheck() {}

  static void check(Store store, BillRequest request, Bills ledger) {
    Instant now = store.timeOfDay();
    BillingPeriod period = request.period();
    if (period.range().to().isAfter(now)) {
      requireFinalBills(store, request, now);
    }
    if (request.accounts().isPresent()) {
      return;
    }
    for (BillingPeriod other : ledger.periodsEndingFrom(period.to())) {
      if (other.from().equals(period.from())
          && other.to().equals(period.to())
          && !other.range().equals(period.range())
          && hasStandingBill(ledger, other)
          && !hasStandingBill(ledger, period)) {
        throw new CisternException(
            ("Cannot bill %s in %s: it has been billed in %s. Bill it in that zone, cancel that run, or choose the"
                    + " accounts that are in this one")
                .formatted(period, period.zone(), other.zone()));
      }
    }
  }

  private static boolean hasStandingBill(Bills ledger, BillingPeriod period) {
    return ledger.of(period).filter(bill -> bill.revision() > 0).first().isPresent();
  }

  private static void requireFinalBills(Store store, BillRequest request, Instant now) {
    BillingPeriod period = request.period();
    String refusal = "Cannot bill %s: it has not ended".formatted(period);
    if (request.accounts().isEmpty()) {
      throw new CisternException(
          refusal
              + ". Check its dates. For final bills, choose the accounts whose links have ended");
    }
    Timeline timeline = new Timeline(store, store.now(), period.range(), period.zone());
    for (List<String> ids : Iterables.partition(request.accounts().get(), MeterReader.PAGE)) {
      List<Account> accounts = new Accounts(store).getAll(ids);
      ListMultimap<String, Meter> meters = timeline.metersOf(accounts);
      for (Account account : accounts) {
        List<MeterSpan> spans = timeline.spansOf(meters.get(account.id()));
        if (spans.isEmpty() || spans.stream().anyMatch(span -> span.span().to().isAfter(now))) {
          throw new CisternException(
              "%s, and the service of the account %s has not ended in it. Check its dates, or end the account's links for a final bill"
                  .formatted(refusal, account.id()));
        }
      }
    }
  }
}
