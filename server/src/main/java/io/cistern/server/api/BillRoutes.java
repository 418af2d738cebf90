package io.cistern.server.api;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Release;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.presentation.Explanation;
import io.cistern.billing.presentation.Invoice;
import io.cistern.billing.presentation.Revisions;
import io.cistern.container.Store;
import io.cistern.server.http.Reply;
import io.cistern.server.http.Request;
import io.cistern.server.http.Route;
import io.cistern.server.http.TableReply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Bills as they stand, each with its explanation and invoice. */
public final class BillRoutes {
  static final TableReply<Bill> BILLS =
      new TableReply<>(Bill.COLUMNS, Bill::values).with("period", bill -> bill.period().key());

  private static final String ONE = "/api/accounts/{id}/bills/{period}";
  private static final TableReply<Bill> REVISIONS =
      BILLS
          .with("as_of", Bill::asOf)
          .with("run", Bill::run)
          .with("tariff", bill -> bill.basis().account().tariff())
          .with("class", bill -> bill.basis().account().rateClass());
  private static final TableReply<Basis.Use> METERS =
      TableReply.<Basis.Use>of()
          .with("sensor_id", use -> use.source().meter().sensorId())
          .with("from", use -> use.source().span().from())
          .with("to", use -> use.source().span().to())
          .with("readings", Basis.Use::readings)
          .with("liters", Basis.Use::liters)
          .with("estimated_liters", Basis.Use::estimated);

  private final Store store;

  public BillRoutes(Store store) {
    this.store = store;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/api/accounts/{id}/bills", this::ofAccount).taking("format"),
        Route.get(ONE, this::bill).taking("revision", "run"),
        Route.get(ONE + "/revisions", this::revisions).taking("format"),
        Route.get(
                ONE + "/explanation",
                (request, reply) -> reply.text("text/plain", explain(request).text()))
            .taking("revision", "run"),
        Route.get(ONE + "/invoice", (request, reply) -> reply.text("text/html", invoice(request)))
            .taking("revision", "run"));
  }

  private void revisions(Request request, Reply reply) throws IOException {
    Bills bills = new Bills(store);
    List<Bill> found = bills.revisions(request.path("id"), period(bills, request));
    if (found.isEmpty()) {
      AccountRoutes.require(store, request.path("id"));
    }
    reply.records(REVISIONS, Cursor.of(found));
  }

  private void ofAccount(Request request, Reply reply) throws IOException {
    List<Bill> found = new Bills(store).ofAccount(request.path("id"));
    if (found.isEmpty()) {
      AccountRoutes.require(store, request.path("id"));
    }
    reply.records(BILLS, Cursor.of(found));
  }

  private void bill(Request request, Reply reply) throws IOException {
    Bills bills = new Bills(store);
    Bill bill = find(bills, request);
    Basis basis = bill.basis();
    Map<String, @Nullable Object> fields = REVISIONS.object(bill);
    fields.put("from", bill.period().range().from());
    fields.put("to", bill.period().range().to());
    fields.put("account_changed", accountHasChanged(basis.account(), bill.period()));
    fields.put("release_ways", bill.isHeld() ? releaseWays(bill.reasonCode()) : null);
    fields.put("meters", Lists.transform(basis.uses(), METERS::object));
    fields.put(
        "revisions",
        Lists.transform(bills.revisions(bill.accountId(), bill.period()), REVISIONS::object));
    reply.json(fields);
  }

  /** Returns the ways in which a hold can be released, with spaces between, or null if none. */
  static @Nullable String releaseWays(String reasonCode) {
    return Strings.emptyToNull(Ascii.toLowerCase(Joiner.on(' ').join(Release.waysFor(reasonCode))));
  }

  /**
   * Returns whether billing on current terms would take other values than those that were billed.
   */
  private boolean accountHasChanged(Account billed, BillingPeriod period) {
    return new Accounts(store)
        .get(billed.id())
        .map(
            now ->
                now.during(period.from(), period.to())
                    .withDefaults(billed.tariff(), billed.rateClass()))
        .filter(now -> !now.agreesWith(billed, period.from(), period.to()))
        .isPresent();
  }

  private Explanation explain(Request request) {
    return Explanation.of(store, find(new Bills(store), request));
  }

  /** A hold does not take back the bill that the customer has. */
  private String invoice(Request request) {
    Bills bills = new Bills(store);
    Bill found = find(bills, request);
    boolean isLatest = request.parameter("run").isEmpty();
    return Invoice.html(
        Explanation.of(store, isLatest ? bills.standing(found).orElse(found) : found));
  }

  private static Bill find(Bills bills, Request request) {
    BillingPeriod period = period(bills, request);
    String account = request.path("id");
    Optional<Integer> revision = request.count("revision", Integer.MAX_VALUE);
    Optional<Long> run = request.parameter("run").map(OfficeRoutes::number);
    if (revision.isPresent() && run.isPresent()) {
      throw new CisternException("Cannot use both revision and run");
    } else if (revision.isPresent() || run.isPresent()) {
      Revisions all = new Revisions(bills, account, period);
      return revision.map(all::numbered).orElseGet(() -> all.madeIn(run.orElseThrow()));
    }
    return bills
        .find(account, period)
        .orElseThrow(
            () -> new NotFoundException("Cannot find a bill of " + account + " for " + period));
  }

  static BillingPeriod period(Bills bills, Request request) {
    String name = request.path("period");
    List<BillingPeriod> found =
        bills.periods().stream()
            .filter(period -> period.key().equals(name) || period.toString().equals(name))
            .toList();
    if (found.size() > 1) {
      // The holds of a run in the wrong zone are withdrawn, which leaves its period empty.
      found = found.stream().filter(period -> bills.of(period).first().isPresent()).toList();
    }
    if (found.isEmpty()) {
      throw new NotFoundException("Cannot find bills for the period " + name);
    } else if (found.size() > 1) {
      throw new CisternException(
          "Cannot tell the period: name one of " + Lists.transform(found, BillingPeriod::key));
    }
    return found.get(0);
  }
}
