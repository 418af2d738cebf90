package io.cistern.server.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.cistern.analysis.Leak;
import io.cistern.analysis.LeakFinder;
import io.cistern.analysis.LeakRule;
import io.cistern.analysis.Survey;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Run;
import io.cistern.billing.Totals;
import io.cistern.billing.Unbilled;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.server.http.HttpFailure;
import io.cistern.server.http.Reply;
import io.cistern.server.http.Request;
import io.cistern.server.http.Route;
import io.cistern.server.http.TableReply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Bill runs, and the leaks of a period. */
public final class RunRoutes {
  private static final TableReply<Totals> TOTALS =
      TableReply.<Totals>of()
          .with("billed", Totals::billed)
          .with("estimated", Totals::estimated)
          .with("held", Totals::held)
          .with("issued", Totals::issued)
          .with("revised", Totals::revised)
          .with("amount", Totals::amount)
          .with("adjustments", Totals::adjustments)
          .with("metered_liters", Totals::meteredLiters)
          .with("billed_liters", Totals::billedLiters)
          .with("estimated_liters", Totals::estimatedLiters)
          .with("held_liters", Totals::heldLiters);
  private static final TableReply<Run> RUNS =
      TableReply.<Run>of()
          .with("number", Run::number)
          .with("period", run -> run.period().key())
          .with("from", run -> run.period().range().from())
          .with("to", run -> run.period().range().to())
          .with("as_of", Run::asOf)
          .with("chosen_accounts", Run::chosen)
          .with("kind", run -> run.decision().kind().toString());
  private static final TableReply<Unbilled> UNBILLED =
      TableReply.<Unbilled>of()
          .with("sensor_id", Unbilled::sensorId)
          .with("from", water -> water.span().from())
          .with("to", water -> water.span().to())
          .with("liters", Unbilled::liters)
          .with("note", Unbilled::note);
  private static final TableReply<Leak> LEAKS =
      TableReply.<Leak>of()
          .with("sensor_id", Leak::sensorId)
          .with("account_id", Leak::accountId)
          .with("from", leak -> leak.span().from())
          .with("to", leak -> leak.span().to())
          .with("ongoing", Leak::ongoing)
          .with("liters_per_hour", Leak::litersPerHour)
          .with("leaked_liters", Leak::leakedLiters);

  record RunRequest(
      String period,
      @Nullable List<String> accounts,
      @Nullable String tariff,
      @JsonProperty("class") @Nullable String rateClass,
      @JsonProperty("dry_run") boolean dryRun,
      boolean draft,
      @Nullable String by,
      @Nullable String reason) {
    RunRequest {
      Objects.requireNonNull(period, "it has no period");
      accounts = accounts == null ? null : List.copyOf(accounts);
    }

    BillRequest toBillRequest() {
      BillRequest all =
          BillRequest.of(BillingPeriod.fromKey(period))
              .withDefaults(Strings.nullToEmpty(tariff), Strings.nullToEmpty(rateClass))
              .withDryRun(dryRun)
              .signed(OfficeRoutes.signature(by, reason));
      BillRequest chosen = accounts == null ? all : all.forAccounts(accounts);
      return draft ? chosen.asDraft() : chosen;
    }
  }

  private final Store store;
  private final Biller billing;
  private final Semaphore turn = new Semaphore(1);

  public RunRoutes(Store store, Biller billing) {
    this.store = store;
    this.billing = billing;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/runs",
            (request, reply) ->
                reply.json(Lists.transform(new Bills(store).runs(), RunRoutes::fields))),
        Route.of("POST", "/api/runs", this::bill).untimed(),
        Route.get("/api/runs/{number}", this::run),
        Route.get("/api/runs/{number}/bills", this::billsOfRun).taking("format"),
        Route.get("/api/leaks", this::leaks).ranged().taking("format"));
  }

  private void bill(Request request, Reply reply) throws IOException {
    BillRequest asked = request.json(RunRequest.class).toBillRequest();
    if (!turn.tryAcquire()) {
      throw new HttpFailure(429, "Cannot start a bill run while another is under way");
    }
    try (BillRun run = billing.bill(asked)) {
      reply.json(
          run.committed()
              .map(RunRoutes::fields)
              .orElseGet(() -> fields(run.totals(), run.isChosen())));
    } finally {
      turn.release();
    }
  }

  private void run(Request request, Reply reply) throws IOException {
    Run run = find(new Bills(store), request);
    Map<String, @Nullable Object> fields = fields(run);
    fields.put("unbilled", Lists.transform(run.unbilled(), UNBILLED::object));
    reply.json(fields);
  }

  private void billsOfRun(Request request, Reply reply) {
    Bills bills = new Bills(store);
    reply.stream(BillRoutes.BILLS, bills.madeBy(find(bills, request)));
  }

  private void leaks(Request request, Reply reply) throws IOException {
    Survey survey = new Survey(request.closedRange(), request.zone(), store.now());
    try (LeakFinder finder =
        new LeakFinder(store, survey, LeakRule.of(store.settings()), unchecked -> {})) {
      reply.records(LEAKS, finder.ofAllSensors());
    }
  }

  private static Run find(Bills bills, Request request) {
    return bills.require(OfficeRoutes.number(request));
  }

  static Map<String, @Nullable Object> fields(Run run) {
    Map<String, @Nullable Object> fields = RUNS.object(run);
    fields.putAll(fields(run.totals(), run.chosen()));
    return fields;
  }

  /** A run of chosen accounts has not looked for unbilled water. */
  private static Map<String, @Nullable Object> fields(Totals totals, boolean chosen) {
    Map<String, @Nullable Object> fields = TOTALS.object(totals);
    fields.put("unbilled_liters", chosen ? null : totals.unbilledLiters());
    return fields;
  }
}
