package io.cistern.server;

import static io.cistern.server.Client.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.account.Meter;
import io.cistern.account.Meters;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.run.LocalTasks;
import io.cistern.billing.run.RunAttempt;
import io.cistern.container.Store;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.readings.Importer;
import io.cistern.internal.store.MemoryStores;
import io.cistern.table.Input;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.Tariffs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CorrectionApiTest {
  private static final byte[] NOTHING = {};

  @Test
  void anImportIsRevertedAnInvoiceRestyledAndAPersonErasedOverHttp() {
    Store store = MemoryStores.newStore();
    new Tariffs(store)
        .add(
            "home",
            Tariff.parse(
                "home",
                "metadata: {bill_unit: kilolitre}\nrate_structure:\n  HOME: {bill: 2*usage_ccf}\n"));
    new Accounts(store)
        .putAll(List.of(new Account("A", "Ann", "", "", List.of("a"), "home", "HOME", Map.of())));
    new Meters(store).putAll(List.of(Meter.parse(Map.of("sensor_id", "a", "kind", "register"))));
    String reads = "sensor,time,liters\na,2026-06-01T00:00Z,1000\na,2026-07-01T00:00Z,6000\n";
    Importer.run(
        Input.of("reads.csv", reads.getBytes(UTF_8)),
        ImportOptions.builder().build(),
        store,
        false,
        rejection -> {});
    RunAttempt.execute(
            store,
            BillRequest.of(BillingPeriod.fromKey("2026-06-01/2026-07-01/UTC")),
            LocalTasks.billing(store, terms -> terms, result -> true))
        .close();
    try (Server server = Client.serve(store)) {
      Client client = Client.of(server);
      String id = client.json("/api/imports").get(0).get("import_id").asText();
      JsonNode reverted = Client.parse(client.store("/api/imports/" + id + "/revert", ""));
      assertThat(reverted.get("taken").asInt()).isEqualTo(2);
      assertThat(reverted.findValuesAsText("bill_number")).containsExactly("1-A-20260601");

      String template = "/api/invoice-template";
      assertFails(client.send("PUT", template, "{{nam}}".getBytes(UTF_8)), 400, "no field 'nam'");
      client.send("PUT", template, "{{#invoices}}{{name}}: {{total}}{{/invoices}}".getBytes(UTF_8));
      assertThat(client.text("/api/runs/1/invoices")).isEqualTo("Ann: 10.00");

      assertFails(client.post("/api/accounts/A/erase", ""), 400, "yes=true");
      assertThat(client.store("/api/accounts/A/erase?yes=true", "")).contains("Backups");
      assertThat(client.text("/api/accounts/A/bills/2026-06/invoice")).isEqualTo(": 10.00");
      client.send("DELETE", template, NOTHING);
      assertThat(client.text(template)).contains("Water bill");

      assertThat(client.json("/api/meters").findValuesAsText("kind")).containsExactly("register");
      assertFails(client.send("DELETE", "/api/meters/a", NOTHING), 400, "rests on it");
      assertThat(client.send("DELETE", "/api/accounts/A", NOTHING).statusCode()).isEqualTo(204);
      assertThat(client.get("/api/accounts/A").statusCode()).isEqualTo(404);
    }
  }
}
