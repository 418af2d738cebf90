package io.cistern.server;

import static io.cistern.server.Client.assertFails;
import static io.cistern.server.MemoryTown.JUNE;
import static io.cistern.server.MemoryTown.MAY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.cistern.account.Meters;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Release;
import io.cistern.billing.Run;
import io.cistern.billing.Signature;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.BillingOffice;
import io.cistern.billing.office.Erasure;
import io.cistern.billing.office.Removals;
import io.cistern.billing.office.Standing;
import java.math.BigDecimal;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The lists that the server keeps in memory, against the store, as others change it. */
class PeriodApiTest {
  private static final BillingPeriod PERIOD = BillingPeriod.fromKey(JUNE);
  private static final Signature SIGNED = new Signature("a command", "test");

  private final MemoryTown town = new MemoryTown();
  private final Client client = town.client;

  @AfterEach
  void stop() {
    town.close();
  }

  @Test
  void everyListIsTheLedgersAfterEachKindOfEntry() {
    BillingOffice office = new BillingOffice(town.store);
    BillRequest draft = BillRequest.of(PERIOD).asDraft();
    List<Runnable> steps =
        List.of(
            () -> town.bill(JUNE, "A-1001", "A-1011"),
            () -> town.run(draft).close(),
            () -> office.adjust("A-1001", PERIOD, BigDecimal.TEN, "", SIGNED),
            () -> office.approve(2, SIGNED),
            () -> office.release("A-1011", PERIOD, Release.Way.ESTIMATE, Optional.empty(), SIGNED),
            () -> office.cancel("A-1003", PERIOD, SIGNED),
            () -> office.cancel(3, SIGNED),
            () -> town.run(draft).close(),
            () -> office.discard(8, SIGNED),
            () -> town.bill(MAY),
            () -> office.cancel(4, SIGNED),
            () -> town.bill(JUNE));
    for (Runnable step : steps) {
      step.run();
      Bills ledger = new Bills(town.store);
      assertListed("/api/periods/2026-06/bills", ledger.of(PERIOD).toList());
      assertThat(client.json("/api/periods/2026-06").get("total").decimalValue())
          .isEqualByComparingTo(Standing.of(ledger, PERIOD).total());
      for (Run entry : ledger.entriesAfter(0)) {
        assertListed("/api/runs/" + entry.number() + "/bills", ledger.madeBy(entry).toList());
      }
    }
    // A new server reads a run's replaced bills from the store.
    try (Server later = Client.serve(town.store)) {
      assertThat(Client.of(later).text("/api/runs/4/bills"))
          .isEqualTo(client.text("/api/runs/4/bills"));
    }
  }

  @Test
  void theQueueHasTheAmountsOfTheDraftsReview() {
    town.client.store("/api/runs", "{\"period\": \"" + JUNE + "\", \"draft\": true}");
    String queue =
        "missing,true,1,20.01,estimate liters accept missing,false,2,91.40,"
            + " rollover,false,1,58.50, not_believed,false,1,43.64,";
    assertThat(rows("/api/runs/1/queue")).isEqualTo(queue);
    town.client.store("/api/runs/1/approve", "");
    assertThat(rows("/api/periods/2026-06/queue")).isEqualTo(queue);

    // With a bill before it, that is the greater amount.
    town.client.store("/api/runs/2/cancel", "{\"reason\": \"May first\"}");
    town.bill(MAY);
    town.bill(JUNE);
    assertThat(client.json("/api/periods/2026-06/queue").get(0).get("at_stake"))
        .isEqualTo(client.json("/api/accounts/A-1011/bills/2026-05").get("total"));
  }

  @Test
  void aSortedListComesWholeAndInOrderOverItsPages() {
    town.bill(JUNE);
    List<BigDecimal> totals = new ArrayList<>();
    Optional<String> page =
        Optional.of(
            "/api/periods/2026-06/bills?status=billed&sort=standing_total&order=desc&limit=3");
    while (page.isPresent()) {
      HttpResponse<String> answer = client.get(page.get());
      Client.parse(answer.body())
          .findValues("total")
          .forEach(one -> totals.add(one.decimalValue()));
      page = answer.headers().firstValue("Link").map(link -> link.substring(1, link.indexOf('>')));
    }

    assertThat(totals).hasSize(10).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(accounts("/api/periods/2026-06/bills?code=missing"))
        .containsExactly("A-1002", "A-1004", "A-1011");
    assertThat(accounts("/api/periods/2026-06/bills?q=m7b")).containsExactly("A-1007");
    assertFails(client.get("/api/periods/2026-06/bills?sort=liters&after=gone"), 400, "changed");
  }

  @Test
  void anEarlierRevisionHasItsOwnInvoiceAndExplanation() {
    String bill = "/api/accounts/A-1001/bills/2026-06";
    town.bill(JUNE);
    new BillingOffice(town.store).adjust("A-1001", PERIOD, BigDecimal.TEN, "", SIGNED);

    for (String part : List.of("/invoice", "/explanation")) {
      assertThat(client.text(bill + part + "?revision=1"))
          .contains("30.56")
          .doesNotContain("40.56");
      assertThat(client.text(bill + part + "?revision=2")).contains("40.56");
      assertFails(client.get(bill + part + "?revision=3"), 404, "the last is 2");
    }
    client.store(bill + "/cancel", "{\"reason\": \"test\"}");
    assertThat(client.text(bill + "/invoice?run=2")).contains("40.56");
  }

  @Test
  void theSearchFollowsEditsLinksRemovalsAndErasure() {
    assertThat(accounts("/api/accounts?q=m1")).startsWith("A-1001").hasSize(4);
    assertThat(accounts("/api/accounts?q=m1&after=A-1001&limit=1")).containsExactly("A-1010");
    assertThat(accounts("/api/accounts?q=muller")).isEmpty();

    town.upload("accounts", "account_id,billing_name\nA-1002,Søren Müller\nB-1,Müller Ltd\n");
    assertThat(accounts("/api/accounts?q=muller")).containsExactly("A-1002", "B-1");
    assertThat(accounts("/api/accounts?q=M%C3%9CLLER+soren")).containsExactly("A-1002");

    town.upload("meters", "sensor_id,account_id,from\nspare,B-1,2026-01-01\n");
    assertThat(accounts("/api/accounts?q=spare")).containsExactly("B-1");
    new Meters(town.store).remove("spare");
    assertThat(accounts("/api/accounts?q=spare")).isEmpty();

    new Removals(town.store).removeAccount("B-1");
    new Erasure(town.store).erase("A-1002", SIGNED);
    assertThat(accounts("/api/accounts?q=muller")).isEmpty();

    client.store("/write", "water,sensor=Spare liters=1 1");
    assertThat(client.json("/api/containers?q=spare")).hasSize(1);
    town.store.containers().drop("READING_spare");
    assertThat(client.json("/api/containers?q=spare")).isEmpty();
  }

  @Test
  void unbilledWaterIsWhatARunFinds() {
    town.upload("meters", "sensor_id,account_id,from,to\nm9,A-1013,2026-06-20,\n");
    town.upload("accounts", "account_id,sensor_ids\nA-1001,\n");
    town.bill(JUNE);

    JsonNode run = client.json("/api/runs/1");
    JsonNode now = client.json("/api/periods/2026-06/unbilled");
    assertThat(now.get("largest").findValuesAsText("sensor_id")).containsExactly("m1", "m9");
    assertThat(now.get("largest")).isEqualTo(run.get("unbilled"));
    assertThat(now.get("liters")).isEqualTo(run.get("unbilled_liters"));
  }

  private void assertListed(String path, List<Bill> bills) {
    assertThat(client.json(path))
        .as(path)
        .map(
            bill ->
                Stream.of("account_id", "status", "standing_total", "bill_number")
                    .map(bill::get)
                    .map(value -> value.isNumber() ? cents(value.decimalValue()) : value.asText())
                    .toList())
        .containsExactlyElementsOf(
            Lists.transform(
                bills,
                bill ->
                    List.of(
                        bill.accountId(),
                        bill.status().toString(),
                        bill.standingTotal().map(PeriodApiTest::cents).orElse("null"),
                        bill.number().orElse("null"))));
  }

  private static String cents(BigDecimal money) {
    return money.setScale(2).toPlainString();
  }

  private String rows(String path) {
    return client.text(path + "?format=csv").lines().skip(1).collect(Collectors.joining(" "));
  }

  private List<String> accounts(String path) {
    return client.json(path).findValuesAsText("account_id");
  }
}
