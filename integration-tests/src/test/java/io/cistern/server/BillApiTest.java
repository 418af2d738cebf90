package io.cistern.server;

import static io.cistern.server.Client.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BillApiTest {
  private static final String JUNE = "2026-06-01/2026-07-01/America/Los_Angeles";
  private static Server server;
  private static Client client;

  @BeforeAll
  static void start() {
    server = Client.serve(DemoStore.get().store);
    client = Client.of(server);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aRunsTotalsAreThoseOfItsBills() {
    JsonNode run = client.json("/api/runs/1");
    BigDecimal sum =
        client.json("/api/runs/1/bills").findValues("total").stream()
            .map(JsonNode::decimalValue)
            .reduce(BigDecimal.ZERO, BigDecimal::add);

    assertThat(run.get("period").asText()).isEqualTo(JUNE);
    assertThat(run.get("amount").decimalValue()).isPositive().isEqualByComparingTo(sum);
    assertThat(run.get("held").asInt()).isEqualTo(1);
  }

  @Test
  void billsAreListedByStatusAndInPages() {
    assertThat(accounts("/api/periods/2026-06/bills?status=held")).containsExactly("A-1011");
    assertThat(accounts("/api/periods/2026-06/bills?after=A-1002&limit=2"))
        .containsExactly("A-1003", "A-1004");
    assertThat(accounts("/api/leaks?from=2026-06-01&to=2026-07-01&zone=America/Los_Angeles"))
        .containsExactly("A-1003");
  }

  @Test
  void aBillHasItsExplanationAndInvoiceButAHoldHasNoInvoice() {
    String bill = "/api/accounts/A-1005/bills/" + JUNE.replace("/", "%2F");

    assertThat(client.text(bill)).contains("\"total\":58.50");
    assertThat(client.text(bill + "/explanation")).contains("rollover", "58.50");
    assertThat(client.text(bill + "/invoice")).contains("Household 5", "58.50");
    assertFails(client.get("/api/accounts/A-1011/bills/2026-06/invoice"), 400, "held");
    assertFails(client.get("/api/accounts/A-1005/bills/1999-01"), 404, "1999-01");
    assertFails(client.get("/api/accounts/nobody/bills"), 404, "nobody");
  }

  @Test
  void aRunThatIsAskedForWronglyOrChangesNothingIsNotRecorded() {
    String request = "{\"period\": \"" + JUNE + "\", \"%s\": [\"A-1001\"]}";

    assertFails(client.post("/api/runs", request.formatted("account")), 400, "'account'");
    assertFails(client.post("/api/runs", "{}"), 400, "no period");
    JsonNode run = Client.parse(client.store("/api/runs", request.formatted("accounts")));
    assertThat(run.has("number")).isFalse();
    assertThat(run.get("billed").asInt()).isEqualTo(1);
  }

  private static List<String> accounts(String path) {
    return client.json(path).findValuesAsText("account_id");
  }
}
