package io.cistern.server.api;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.presentation.Explanation;
import io.cistern.billing.presentation.Invoice;
import io.cistern.container.Store;
import io.cistern.server.http.Reply;
import io.cistern.server.http.Request;
import io.cistern.server.http.Route;
import io.cistern.server.http.TableReply;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Bills as they stand, each with its explanation and invoice. */
public final class BillRoutes {
  static final TableReply<Bill> BILLS =
      new TableReply<>(Bill.COLUMNS, Bill::values).with("period", bill -> bill.period().key());

  private static final String ONE = "/api/accounts/{id}/bills/{period}";
  private static final Map<String, Bill.Status> STATUSES =
      Maps.uniqueIndex(EnumSet.allOf(Bill.Status.class), Bill.Status::toString);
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
        Route.get("/api/periods/{period}/bills", this::ofPeriod).paged().taking("status"),
        Route.get("/api/accounts/{id}/bills", this::ofAccount).taking("format"),
        Route.get(ONE, this::bill),
        Route.get(
            ONE + "/explanation",
            (request, reply) -> reply.text("text/plain", explain(request).text())),
        Route.get(ONE + "/invoice", (request, reply) -> reply.text("text/html", invoice(request))));
  }

  private void ofPeriod(Request request, Reply reply) throws IOException {
    Bills bills = new Bills(store);
    Optional<Bill.Status> status = request.choice("status", STATUSES);
    String after = request.parameter("after").orElse("");
    reply.page(
        BILLS,
        bills
            .from(period(bills, request), after)
            .filter(bill -> !bill.accountId().equals(after))
            .filter(bill -> status.orElse(bill.status()) == bill.status()),
        Bill::accountId);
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
    Map<String, @Nullable Object> fields = BILLS.object(bill);
    fields.put("from", bill.period().range().from());
    fields.put("to", bill.period().range().to());
    fields.put("tariff", basis.account().tariff());
    fields.put("class", basis.account().rateClass());
    fields.put("meters", Lists.transform(basis.uses(), METERS::object));
    fields.put(
        "revisions",
        Lists.transform(
            bills.revisions(bill.accountId(), bill.period()),
            BILLS.with("as_of", Bill::asOf)::object));
    reply.json(fields);
  }

  private Explanation explain(Request request) {
    return Explanation.of(store, find(new Bills(store), request));
  }

  /** A hold does not take back the bill that the customer has. */
  private String invoice(Request request) {
    Bills bills = new Bills(store);
    Bill latest = find(bills, request);
    return Invoice.html(Explanation.of(store, bills.standing(latest).orElse(latest)));
  }

  private static Bill find(Bills bills, Request request) {
    BillingPeriod period = period(bills, request);
    String account = request.path("id");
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
