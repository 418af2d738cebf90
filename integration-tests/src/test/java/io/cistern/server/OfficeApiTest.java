package io.cistern.server;

import static io.cistern.server.Client.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.billing.run.LocalTasks;
import io.cistern.billing.run.RunAttempt;
import io.cistern.container.Store;
import io.cistern.internal.store.MemoryStores;
import io.cistern.server.api.Biller;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.Tariffs;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OfficeApiTest {
  private static final String WHY = "\"by\": \"clerk\", \"reason\": \"as agreed\"";

  @Test
  void decisionsOverHttpReachTheLedgerAndThePostings() {
    Store store = MemoryStores.newStore();
    new Tariffs(store)
        .add(
            "home",
            Tariff.parse(
                "home",
                """
        metadata: {effective_date: 2026-01-01, bill_frequency: monthly, bill_unit: kilolitre}
        rate_structure:
          HOME: {fixed: 10, water: 2*usage_ccf, bill: fixed+water}
        """));
    new Accounts(store)
        .putAll(List.of(new Account("A", "", "", "", List.of("dead"), "home", "HOME", Map.of())));
    Biller biller =
        request ->
            RunAttempt.execute(
                store, request, LocalTasks.billing(store, terms -> terms, result -> true));
    try (Server server =
        Server.start(store, biller, Listener.onLoopback(0), Client.tokens(), Optional.empty())) {
      Client client = Client.of(server);
      String bill = "/api/accounts/A/bills/2026-06/";

      assertThat(
              client.store(
                  "/api/runs", "{\"period\": \"2026-06-01/2026-07-01/UTC\", \"draft\": true}"))
          .contains("\"kind\":\"draft\"");
      assertThat(client.json("/api/runs")).isEmpty();
      client.store("/api/runs/1/approve", "");
      assertFails(client.post("/api/runs/1/discard", ""), 400, "it was approved");
      assertThat(client.json("/api/periods/2026-06/gaps?zone=UTC").findValuesAsText("reason"))
          .containsExactly("unknown_sensor");
      assertThat(
              client.store(
                  "/api/periods/2026-06/release",
                  "{\"way\": \"estimate\", \"code\": \"unknown_sensor\", " + WHY + "}"))
          .contains("no earlier bill");
      assertFails(
          client.post(bill + "release", "{\"way\": \"guess\", " + WHY + "}"),
          400,
          "choose from [estimate, liters, accept]");
      client.store(bill + "release", "{\"way\": \"liters\", \"liters\": 5000, " + WHY + "}");
      assertFails(
          client.post(bill + "adjust", "{\"amount\": 1e999999999, " + WHY + "}"),
          400,
          "whole cents");
      client.store(bill + "adjust", "{\"amount\": -2.5, " + WHY + "}");
      assertThat(client.text("/api/periods/2026-06"))
          .contains("\"total\":17.50", "\"estimated\":1");
      client.store("/api/runs/4/cancel", "{" + WHY + "}");
      client.store(bill + "cancel", "{" + WHY + "}");

      HttpResponse<String> postings = client.get("/api/postings?after_run=3");
      assertThat(Client.parse(postings.body()).findValues("amount"))
          .extracting(JsonNode::doubleValue)
          .containsExactly(-2.5, 2.5, -10.0, -10.0);
      assertThat(postings.headers().firstValue("Cistern-Through-Run")).contains("6");
      assertThat(client.json("/api/ledger").findValuesAsText("by"))
          .containsExactly("api", "api", "clerk", "clerk", "clerk", "clerk");
      assertThat(
              client.store("/api/calendar", "{\"months\": [{\"month\": 6, \"et_amount\": 5.5}]}"))
          .contains("\"changed\":1");
      assertFails(client.post("/api/calendar", "{\"months\": [{\"month\": 13}]}"), 400, "as month");
      assertThat(client.json("/api/calendar").findValuesAsText("et_amount")).containsExactly("5.5");
      assertThat(
              client
                  .json("/api/periods/2026-06/balance?per=class&zone=UTC")
                  .findValuesAsText("status"))
          .containsExactly("incomplete");
      assertFails(
          client.as("Token " + Client.INGEST_TOKEN).get("/api/postings"), 403, "ingest token");
    }
  }
}
