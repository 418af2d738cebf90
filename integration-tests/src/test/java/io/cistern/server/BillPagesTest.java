package io.cistern.server;

import static io.cistern.server.MemoryTown.JUNE;
import static io.cistern.server.MemoryTown.MAY;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import io.cistern.server.http.Role;
import io.cistern.town.Town;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The pages of periods, runs and bills stay right as the bills change, in Chromium. */
@Tag("slow")
class BillPagesTest {
  private final MemoryTown town = new MemoryTown();

  @AfterEach
  void stop() {
    town.close();
  }

  @Test
  void aHoldThatIsBilledAgainLeavesThePeriodsTotals() {
    town.bill(JUNE);
    Browser browser = town.open(Role.CLERK, "periods");
    browser.awaitText(".tiles", "546.75", "Held\n1");
    // The steady readings below look like a leak, whose card would also link to the account.
    browser.awaitPage("Leaks");
    StringBuilder missing = new StringBuilder("sensor_id,time,liters\n");
    for (int slot = 0; slot < 22 * 96; slot++) {
      missing.append(
          "m11,%s,5\n".formatted(LocalDate.of(2026, 6, 9).atStartOfDay().plusMinutes(15L * slot)));
    }
    town.upload("readings", missing.toString());

    browser.press("A-1011");
    billAgain(browser);

    // 15,158.7 L cost 11.50 + 10 x 1.20 + 5.1587 x 1.85 + 15.1587 x 0.65.
    browser.awaitPage("the hold is lifted, and the bill is 42.90");
    browser.press("June 2026");
    browser.awaitText(".tiles", "589.65", "Held\n0");
  }

  @Test
  void twoCyclesMakeOneMonthToFilterSortAndDownload(@TempDir Path folder) throws IOException {
    town.upload(
        "accounts",
        IntStream.range(0, 13)
            .mapToObj(i -> Town.accountId(i) + "," + (1 + i % 2) + "\n")
            .collect(Collectors.joining("", "account_id,cycle\n", "")));
    for (String cycle : List.of("1", "2")) {
      town.client.store(
          "/api/runs",
          "{\"period\": \"%s\", \"where\": {\"cycle\": \"%s\"}}".formatted(JUNE, cycle));
    }

    Browser browser = town.open(Role.VIEWER, "periods");
    browser.awaitText(".tiles", "546.75", "Held\n1");
    browser.awaitPage("2112 of 2880");
    assertThat(browser.texts("main button")).doesNotContain("Start a draft", "Release all");
    assertThat(browser.download(folder, () -> browser.press("Download CSV"))).hasSize(1 + 13);

    browser.enter("status", "e");
    browser.await(
        () -> assertThat(browser.texts(".bills td a")).containsExactly("A-1002", "A-1004"));
    browser.press("Total");
    browser.awaitText(".bills", "Total ↓");
    browser.press("Total ↓");
    browser.awaitText(".bills", "Total ↑");
    browser.driver.navigate().refresh();
    browser.await(
        () -> assertThat(browser.texts(".bills td a")).containsExactly("A-1004", "A-1002"));
    assertThat(browser.download(folder, () -> browser.press("Download CSV")))
        .map(line -> line.substring(0, 6))
        .containsExactly("accoun", "A-1004", "A-1002");
  }

  @Test
  void billingAgainShowsAnotherClerksWorkAndOffersCurrentTermsAndEachRevision() {
    town.bill(JUNE);
    Browser browser = town.open(Role.CLERK, "bills/A-1001/2026-06");
    browser.awaitPage("30.56");
    town.upload("accounts", "account_id,meter_size\nA-1001,20mm\n");

    billAgain(browser);
    browser.awaitPage("Nothing has changed", "The account has been edited since");
    browser.press("Bill again");
    browser.enter("current_terms", Keys.SPACE, Keys.ENTER);
    // The service charge goes from 11.50 to 16.25.
    browser.awaitPage("the bill is 35.31", "+4.75");
    browser.press("Revision 1");
    browser.awaitPage("This has been replaced");
    assertThat(browser.find("pre").getText()).contains("30.56").doesNotContain("35.31");
    assertInvoice(browser, "Invoice", "30.56");
    browser.press("Back to the bill");
    assertInvoice(browser, "2-A-1001-20260601", "35.31");

    browser.driver.get(town.server.uri() + "#/bills/A-1011/2026-06");
    browser.awaitPage("2112 of 2880");
    town.client.store(
        "/api/accounts/A-1011/bills/2026-06/release", "{\"way\": \"estimate\", \"reason\": \"x\"}");
    billAgain(browser);
    browser.awaitPage("Somebody else has changed this bill", "49.38");
    assertThat(browser.texts(".bar .badge")).containsExactly("estimated");
  }

  @Test
  void aLaterHoldKeepsTheStandingBillAndItsInvoice() {
    town.bill(JUNE);
    town.client.store(
        "/api/annotations",
        """
        {id: gone, datastreams: ["READING_m1#liters"], exclude: true,
         begins_at: "2026-06-10T00:00:00Z", ends_before: "2026-06-20T00:00:00Z"}""");
    town.bill(JUNE);

    Browser browser = town.open(Role.VIEWER, "periods");
    browser.awaitText(".tiles", "546.75", "Held\n2");
    browser.press("A-1001");
    browser.awaitText(".tiles", "30.56", "revision 1 still stands", "10,222 L");
    assertInvoice(browser, "Invoice", "30.56");
  }

  @Test
  void aQueueListsTheBillsThatItCounts() {
    town.bill(JUNE);
    Browser browser = town.open(Role.VIEWER, "periods");
    browser.awaitText(".pair", "missing held 1 20.01", "missing flagged 2 91.40");

    browser.find(".pair tr:has(.flagged) button").click();

    browser.await(
        () -> assertThat(browser.texts(".bills td a")).containsExactly("A-1002", "A-1004"));
  }

  @Test
  void aDraftIsRefusedInTheWordsOfItsFormAndCanBeDiscarded() {
    town.bill(JUNE, "A-1001");
    Browser browser = town.open(Role.CLERK, "periods");
    browser.press("Start a draft");
    browser.enter("last", "05312026", Keys.ENTER);
    browser.awaitText("dialog .error", "The last day is before the first");

    browser.driver.navigate().refresh();
    browser.press("Start a draft");
    browser.enter("zone", "Madrid", Keys.ENTER);
    browser.awaitText("dialog .error", "zone 'Madrid'");
    browser.find("[name=zone]").sendKeys(Keys.chord(Keys.CONTROL, "a"), "America/Los_Angeles");
    browser.enter("where", "class=FARM", Keys.ENTER);
    browser.awaitText("dialog .error", "any account with class=FARM");
    browser.find("[name=where]").clear();
    browser.press("Start");
    browser.awaitPage("Draft 2");
    browser.press("Discard");
    browser.press("Discard it");
    browser.awaitPage("Draft 2 is discarded", "30.56");
    assertThat(browser.find("main").getText()).doesNotContain("waits for approval");
  }

  @Test
  void releasingAllAndCancellingThatRunChangeTheTotalAndBack() {
    town.bill(JUNE);
    Browser browser = town.open(Role.APPROVER, "periods");
    browser.press("Release all");
    browser.enter("reason", "dead meters", Keys.ENTER);
    // 546.75 + 49.38
    browser.awaitPage("1 account released", "596.13");

    browser.press("Run 2: release");
    browser.press("Cancel run");
    browser.enter("reason", "too early", Keys.ENTER);
    browser.awaitPage("run 2 is cancelled", "-49.38");
    browser.press("June 2026");
    browser.awaitText(".tiles", "546.75", "for 187,453 L");
  }

  @Test
  void aReleaseIsOfferedOnlyInTheWaysThatCanSettleTheHold() {
    town.upload(
        "accounts", "account_id,tariff,class,meter_size\nNEW,town,RESIDENTIAL_SINGLE,15mm\n");
    town.upload("meters", "sensor_id,account_id\nunheard,A-1001\n");
    town.bill(JUNE);

    Browser browser = town.open(Role.CLERK, "periods");
    browser.awaitText(".pair", "no meter held 1", "missing held Release all 1");
    browser.press("NEW");
    browser.awaitPage("The account has no meter");
    assertThat(browser.texts("main button")).containsExactly("Bill again", "Cancel bill");

    browser.driver.get(town.server.uri() + "#/bills/A-1001/2026-06");
    browser.press("Release");
    assertThat(browser.texts("dialog option"))
        .containsExactly("An estimate from its history", "A number of litres");
  }

  @Test
  void aReleasedBillShowsItsEstimateBesideWhatWasMeasured() {
    town.upload("meters", "sensor_id,account_id\nm11b,A-1001\n");
    town.bill(JUNE);
    for (String account : List.of("A-1001", "A-1011")) {
      town.client.store(
          "/api/accounts/" + account + "/bills/2026-06/release",
          "{\"way\": \"liters\", \"liters\": 15000, \"reason\": \"x\"}");
    }

    // 15,000 L less the 4,599 L and the 10,222 L that were measured.
    Browser browser = town.open(Role.VIEWER, "bills/A-1011/2026-06");
    browser.awaitText("tbody", "4,599 L 10,401 L");
    browser.driver.get(town.server.uri() + "#/bills/A-1001/2026-06");
    browser.awaitText("tbody", "10,222 L", "All, as released 4,778 L");
  }

  @Test
  void formsSayWhatAcceptingAnOutlierAndWhatACreditWillBill() {
    town.upload(
        "accounts",
        "account_id,sensor_ids,tariff,class,meter_size\nB,burst,town,RESIDENTIAL_SINGLE,15mm\n");
    town.upload("meters", "sensor_id,kind\nburst,register\n");
    StringBuilder reads = new StringBuilder("sensor_id,time,liters\n");
    for (int day = 0; day <= 61; day++) {
      int liters = 500 * day + (day > 45 ? 300_000 : 0);
      reads.append("burst,%s,%d\n".formatted(LocalDate.of(2026, 5, 1).plusDays(day), liters));
    }
    town.upload("readings", reads.toString());
    town.bill(JUNE);

    Browser browser = town.open(Role.CLERK, "bills/B/2026-06");
    browser.awaitText(".notice.held", "at 2026-06-16 00:00 is 300500 L");
    browser.press("Release");
    browser.enter("way", Keys.ARROW_DOWN);
    browser.awaitText("option:checked", "Every reading, also those that seem too large");
    browser.enter("reason", "burst main", Keys.ENTER);
    browser.awaitText(".tiles", "315,000 L");

    browser.driver.get(town.server.uri() + "#/bills/A-1001/2026-06");
    browser.awaitPage("Bill of A-1001");
    browser.press("Adjust");
    browser.enter("amount", "-250");
    browser.awaitText("dialog", "from 30.56 to -219.44, which is owed to the customer");
  }

  @Test
  void anInvoiceIsWholeAlsoWhenTheWindowNarrows() {
    town.bill(JUNE);
    Browser browser = town.open(Role.VIEWER, "invoices/A-1002/2026-06");
    browser.awaitPage("Invoice of A-1002");
    String hidden =
        "const page = document.querySelector('iframe').contentDocument.documentElement;"
            + " return page.innerText.includes('47.76') && page.scrollHeight - page.clientHeight";
    for (int width : List.of(0, 360)) {
      browser.emulate(width, "light");
      browser.await(() -> assertThat(browser.driver.executeScript(hidden)).isEqualTo(0L));
    }
  }

  @Test
  void aPreviewShowsTimesInTheZoneThatWasChosen(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("late.csv"), "sensor_id,time,liters\nm1,2026-06-01 00:15,3\n");
    Browser browser = town.open(Role.CLERK, "imports");
    browser.type("[type=file]", file.toString());
    browser.enter("zone", "Asia/Kathmandu", Keys.ENTER);

    browser.awaitText(".preview tbody", "m1 2026-06-01T00:15:00+05:45 3");
  }

  @Test
  void aFileThatIsEditedAfterItsCheckMustBeChosenAgain(@TempDir Path folder) throws IOException {
    String header = "sensor_id,time,liters\n";
    Path file = Files.writeString(folder.resolve("late.csv"), header + "x,2026-06-01T00:00Z,3\n");
    Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000_000_000L));
    Browser browser = town.open(Role.CLERK, "imports");
    browser.type("[type=file]", file.toString());
    browser.click("Check the file");
    browser.awaitPage("1 read");

    Files.writeString(file, header + "x,2026-06-01T00:00Z,4\n");
    browser.click("Import this file");

    browser.awaitPage("late.csv has changed or moved since you chose it");
  }

  @Test
  void ofTheDemosMetersOnlyTheDeadOneWarnsAndNotOfJuly() {
    for (int meter = 1; meter <= 12; meter++) {
      String range = "?from=2026-05-01&to=2026-08-01&zone=America/Los_Angeles";
      assertThat(town.client.json("/api/sensors/m" + meter + "/usage" + range).get("problems"))
          .map(problem -> problem.asText().substring(0, 20))
          .isEqualTo(meter == 11 ? List.of("A bill for June 2026") : List.of());
    }
  }

  @Test
  void aMonthThatIsBilledHasEndedThoughNoMeterHasReachedItsEnd() {
    town.bill("2026-07-01/2026-08-01/America/Los_Angeles");

    town.open(Role.VIEWER, "sensors/m1").awaitPage("A bill for July 2026 would be held");
  }

  @Test
  void aFileThatCannotBeReadIsTheSendersMistake() {
    assertThat(town.client.post("/api/imports", "time,liters\n2026-04-01T00:00Z,3\n").statusCode())
        .isEqualTo(400);
  }

  @Test
  void revertingAnImportNamesTheMonthToDraftAgain() {
    town.upload("readings", "sensor_id,time,liters\nm2,2026-06-20T12:00,5\n");
    town.bill(JUNE);

    Browser browser = town.open(Role.CLERK, "imports");
    browser.press("Revert");
    browser.press("Revert it");

    browser.awaitPage("1 reading taken back. It touches 1 bill: draft June 2026 again", "reverted");
  }

  @Test
  void aHoldsLongReasonNeitherSqueezesTheListNorLeavesTheExplanation() {
    town.bill(JUNE);
    Browser browser = town.open(Role.VIEWER, "runs/1");
    browser.awaitPage("2112 of 2880");
    assertThat(
            browser.driver.executeScript(
                """
                const range = new Range();
                range.selectNodeContents(document.querySelector(".bills td:nth-child(2)"));
                return range.getClientRects().length;"""))
        .as("lines of the period's name")
        .isEqualTo(1L);

    browser.press("A-1011");
    browser.awaitPage("Reason code missing");
    assertThat(browser.find("pre").getDomProperty("scrollWidth"))
        .isEqualTo(browser.find("pre").getDomProperty("clientWidth"));
  }

  @Test
  void onlyAClerkIsOfferedToAnnotate() {
    town.client.store(
        "/api/annotations", "{id: seen, datastreams: ['READING_m1#liters'], flags: [checked]}");

    Browser browser = town.open(Role.VIEWER, "sensors/m1");
    browser.awaitPage("Only a note");
    assertThat(browser.texts("main button")).doesNotContain("Annotate", "Switch off");
    assertThat(browser.driver.getPageSource()).doesNotContain("A annotates");

    town.open(Role.CLERK, "sensors/m1").awaitPage("Only a note", "Annotate", "Switch off");
  }

  @Test
  void allSensorsWithoutAnAccountAreListedUntilTheyAreLinked() {
    town.upload(
        "readings",
        IntStream.rangeClosed(1, 120)
            .mapToObj(i -> "lost%d,2026-06-10T00:00,%d\n".formatted(i, i))
            .collect(Collectors.joining("", "sensor_id,time,liters\n", "")));
    town.bill(JUNE);

    Browser browser = town.open(Role.VIEWER, "periods");
    browser.awaitText(".unbilled", "7,260 L in 120 cases", "lost120");
    browser.press("Show more");
    browser.awaitText(".unbilled tr:nth-child(100)", "lost21 ");
    browser.press("Show more");
    browser.awaitText(".unbilled tr:nth-child(120)", "lost1 ");
    town.upload("meters", "sensor_id,account_id\nlost120,A-1001\n");
    browser.driver.navigate().refresh();
    browser.awaitText(".unbilled", "7,140 L in 119 cases");
  }

  @Test
  void aLinkThatStartsNextMonthLiftsTheHold() {
    town.upload(
        "accounts", "account_id,tariff,class,meter_size\nNEW,town,RESIDENTIAL_SINGLE,15mm\n");
    town.bill(JUNE);
    Browser browser = town.open(Role.CLERK, "bills/NEW/2026-06");
    browser.awaitPage("The account has no meter");
    town.upload("meters", "sensor_id,account_id,from\nm99,NEW,2026-07-01\n");

    billAgain(browser);

    browser.awaitPage("the hold is lifted, and no bill is due");
    assertThat(browser.log()).isEmpty();
  }

  @Test
  void lateDataThatRevisesTwoMonthsNamesEach() {
    town.upload("accounts", "account_id,sensor_ids\nA-1001,dial\n");
    town.upload("meters", "sensor_id,kind\ndial,register\n");
    String header = "sensor_id,time,liters\n";
    town.upload(
        "readings",
        header
            + "dial,2026-05-01T00:00,1000\ndial,2026-05-30T00:00,9000\ndial,2026-07-01T00:00,18000\n");
    town.bill(MAY, "A-1001");
    town.bill(JUNE, "A-1001");
    town.upload("readings", header + "dial,2026-06-01T00:00,10000\n");
    town.bill(MAY, "A-1001");

    Browser browser = town.open(Role.VIEWER, "runs/3");
    browser.awaitPage("What it changed");

    // 1,000 L at 1.20 + 0.65 move from June to May.
    assertThat(browser.texts(".bills tbody tr"))
        .satisfiesExactly(
            row -> assertThat(row).contains("May 2026", "9,000 L", "+1.85"),
            row -> assertThat(row).contains("June 2026", "8,000 L", "-1.85"));
  }

  @Test
  void aSearchFindsNamesHoweverTheyAreSpeltAndLinkedMeters() {
    town.upload("accounts", "account_id,billing_name\nA-1002,Casa García\nA-1003,O'Brien Farm\n");
    Browser browser = town.open(Role.VIEWER, "accounts");
    browser.awaitPage("Household 1");

    Map.of("garcia", "A-1002 m2", "O’Brien", "A-1003 m3", "m7b", "A-1007 m7 m7b")
        .forEach(
            (text, links) -> {
              browser.find("#find").sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
              browser.awaitPage("Results for “" + text + "”");
              assertThat(String.join(" ", browser.texts("section:first-of-type td a")))
                  .isEqualTo(links);
            });
  }

  @Test
  void timesTakeTheZoneOfTheFirstRunWithoutAReload() {
    Browser browser = town.open(Role.VIEWER, "periods");
    browser.awaitPage("Nothing is billed yet");
    town.bill("2026-06-01/2026-07-01/Asia/Kathmandu");

    browser.press("Accounts");
    browser.press("A-1007");

    // The meters were exchanged at 17:00 UTC.
    browser.awaitPage("2026-06-12 22:45");
  }

  @Test
  void aPhoneShowsEveryTotalWithoutScrollingSideways() {
    town.bill(JUNE);
    town.client.store(
        "/api/accounts/A-1002/bills/2026-06/adjust", "{\"amount\": 5, \"reason\": \"x\"}");
    Browser browser = town.open(Role.APPROVER, "accounts");
    browser.emulate(360, "dark");

    Map<String, String> titles =
        ImmutableMap.of(
            "periods",
            "Bills for",
            "runs/1",
            "Run 1: billing",
            "bills/A-1002/2026-06",
            "Bill of",
            "accounts/A-1002",
            "Service");
    for (String page : titles.keySet()) {
      browser.driver.get(town.server.uri() + "#/" + page);
      browser.awaitPage(Objects.requireNonNull(titles.get(page)), "Total");
      browser.screenshot("phone-" + page.replace('/', '-'));
      Object rightmost =
          browser.driver.executeScript(
              """
              const amounts = [...document.querySelectorAll(".tiles strong, td.number:last-child")];
              const edges = amounts.map((each) => each.getBoundingClientRect().right);
              return Math.round(Math.max(document.documentElement.scrollWidth, ...edges));""");
      assertThat((Long) rightmost).as(page).isLessThanOrEqualTo(360);
    }

    browser.driver.get(town.server.uri() + "#/bills/A-1005/2026-06");
    browser.press("Adjust");
    assertThat(browser.find("dialog .primary").getRect().y)
        .isEqualTo(browser.find("dialog [type=button]").getRect().y);
    browser.press("Close");
    assertInvoice(browser, "Invoice", "58.50");
    assertThat(
            browser.driver.executeScript(
                """
                const page = document.querySelector("iframe").contentDocument.documentElement;
                return page.scrollWidth - page.clientWidth;"""))
        .isEqualTo(0L);
  }

  private static void billAgain(Browser browser) {
    browser.press("Bill again");
    browser.press("Bill it");
  }

  private static void assertInvoice(Browser browser, String link, String total) {
    browser.press(link);
    browser.await(() -> browser.driver.switchTo().frame(browser.find("iframe")));
    browser.awaitText("body", total);
    browser.driver.switchTo().defaultContent();
  }
}
