package io.cistern.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.job.billing.BillingJob;
import io.cistern.server.api.Biller;
import io.cistern.testing.Cli;
import io.cistern.testing.SharedCluster;
import io.cistern.town.DemoTown;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** A clerk and an approver take June from files to postings, on HBase and by keyboard alone. */
@Tag("slow")
class MonthInTheConsoleTest {
  private final CountDownLatch progressSeen = new CountDownLatch(1);
  private final Browser browser = Browser.shared();

  @Test
  void fromFilesToPostings(@TempDir Path folder) throws Exception {
    try (Store store = SharedCluster.newStore();
        Server server =
            Server.start(
                store, pausing(store), Listener.onLoopback(0), Client.tokens(), Optional.empty())) {
      server.readAhead();
      MemoryTown.addTariff(store);
      Cli cli = Cli.on(store);
      String clerk = cli.run("users", "add", "day-clerk", "--role", "clerk").ok().out().strip();
      String approver = cli.run("users", "add", "head", "--role", "approver").ok().out().strip();
      assertThat(cli.run("users", "add", "HEAD", "--role", "viewer").expect(1).err())
          .contains("taken");
      assertThat(cli.run("users", "list", "--format=csv").ok().out())
          .contains("day-clerk,clerk,", "head,approver,")
          .doesNotContain(clerk);

      browser.driver.get(server.uri().toString());
      logIn(clerk, "Nothing is billed yet");
      importFiles(folder);
      draft();
      browser.press("Log out");
      logIn(approver, "until you approve it");
      approve();
      workTheQueue();
      downloadPostings(folder);
      outliveHBase(store);

      assertThat(new Bills(store).entriesAfter(0))
          .map(entry -> entry.decision().kind() + " " + entry.decision().signature().by())
          .containsExactly(
              "draft day-clerk", "approve head", "release head", "adjust head", "cancel head");
      cli.run("users", "remove", "head").ok();
      // Tabbing round to a link would give the window the focus anew, which also finds this out.
      browser.driver.get(server.uri() + "#/sensors");
      browser.awaitPage("Your login has ended");
    }
  }

  /** Returns the billing job, held up until the page has shown its progress. */
  private Biller pausing(Store store) {
    return new Biller() {
      @Override
      public BillRun bill(BillRequest request) {
        return bill(request, done -> {});
      }

      @Override
      public BillRun bill(BillRequest request, DoubleConsumer progress) {
        progress.accept(0.25);
        assertThat(Uninterruptibles.awaitUninterruptibly(progressSeen, Duration.ofMinutes(2)))
            .isTrue();
        return BillingJob.run(store, request, progress);
      }
    };
  }

  private void logIn(String token, String page) {
    browser.awaitPage("Log in");
    browser.keys(token, Keys.ENTER);
    browser.awaitPage(page);
  }

  private void importFiles(Path folder) throws IOException {
    TownFiles files = MemoryTown.files();
    browser.press("Import");
    browser.awaitPage("None yet");

    Path unclear =
        Files.writeString(folder.resolve("one.csv"), "time,liters\n2026-04-01T00:00Z,3\nsoon,4\n");
    check(unclear, "Readings");
    browser.awaitPage("it names no sensor: pass sensor ID");
    browser.enter("sensor", "spare", Keys.ENTER);
    browser.awaitPage("2 read, 1 rejected, none stored yet", "soon,4");
    browser.screenshot("import-rejects");
    Files.delete(unclear);
    browser.driver.navigate().refresh();
    browser.awaitPage("None yet");

    for (Map.Entry<Path, String> file :
        List.of(
            Map.entry(files.readings(), "Readings"),
            Map.entry(DemoTown.registers(files), "Readings"),
            Map.entry(files.accounts(), "Accounts"),
            Map.entry(files.meters(), "Meters"))) {
      check(file.getKey(), file.getValue());
      browser.awaitPage("How it is understood", "0 rejected");
      browser.press("Import this file");
      browser.awaitPage(file.getKey().getFileName() + ", uploaded by day-clerk");
    }
    browser.screenshot("imports");
  }

  /** A driver cannot work the system's file dialog, so it is handed the path. */
  private void check(Path file, String kind) {
    browser.type("[type=file]", file.toString());
    browser.enter("kind", kind.substring(0, 1));
    browser.press("Check the file");
  }

  private void draft() {
    browser.press("Periods");
    browser.press("Start a draft");
    browser.enter("first", "06012026");
    browser.enter("last", "06302026");
    browser.enter("zone", "America/Los_Angeles", Keys.ENTER);
    browser.awaitText("dialog", "day-clerk is drafting June 2026: 25%");
    browser.screenshot("drafting");
    progressSeen.countDown();
    browser.awaitPage("Draft 1", "546.75", "20.01", "until an approver approves it");
    assertThat(browser.texts("main button")).contains("Discard").doesNotContain("Approve");
    browser.screenshot("draft");
  }

  private void approve() {
    browser.press("June 2026");
    browser.awaitPage("Bills for June 2026", "waits for approval, with 12 new bills");
    assertThat(browser.find(".tiles").getText()).startsWith("Total\n0.00");
    browser.press("Draft 1");
    browser.press("Approve");
    browser.awaitText("dialog", "12 new bills", "It leaves 1 account held.");
    browser.enter("reason", "June, reviewed", Keys.ENTER);
    browser.awaitPage("draft 1 is issued", "546.75", "Every sensor with readings has an account");
  }

  private void workTheQueue() {
    browser.press("missing");
    browser.await(
        () -> assertThat(browser.driver.switchTo().activeElement().getText()).isEqualTo("A-1011"));
    browser.keys(Keys.ENTER);
    browser.press("Release");
    browser.enter("reason", "meter dead since 9 June", Keys.ENTER);
    browser.awaitPage("A-1011 is released", "49.38");

    openBill("A-1003");
    browser.press("Adjust");
    browser.enter("amount", "-25");
    browser.enter("line", "leak credit");
    browser.enter("reason", "repair receipt seen", Keys.ENTER);
    browser.awaitPage("adjusted by -25.00", "leak credit");

    openBill("A-1001");
    browser.press("Cancel bill");
    browser.enter("reason", "wrong customer", Keys.ENTER);
    browser.awaitPage("Reversed by -30.56");
    browser.screenshot("cancelled");

    // 546.75 + 49.38 - 25.00 - 30.56
    browser.press("June 2026");
    browser.awaitPage("540.57", "wrong customer");
    browser.press("Check every account");
    browser.awaitPage("A-1001 2026-06-01 not billed 30");
  }

  private void openBill(String account) {
    browser.press("June 2026");
    browser.awaitPage("Bills for June 2026");
    browser.enter("q", account);
    browser.await(() -> assertThat(browser.texts(".bills td a")).containsExactly(account));
    browser.press(account);
    browser.awaitPage("Bill of " + account);
  }

  private void downloadPostings(Path folder) throws IOException {
    browser.press("Postings");
    List<String> lines =
        browser.download(folder, () -> browser.enter("after_run", "0", Keys.ENTER));
    browser.awaitPage("These postings go up to run 5");

    assertThat(
            lines.stream()
                .skip(1)
                .map(line -> new BigDecimal(Splitter.on(',').splitToList(line).get(5)))
                .reduce(BigDecimal.ZERO, BigDecimal::add))
        .isEqualByComparingTo("540.57");
  }

  /** The server has June in memory, and must not show it while it cannot know that to be right. */
  private void outliveHBase(Store store) throws IOException {
    Admin admin = SharedCluster.hbase().getAdmin();
    TableName collections = store.unwrap(HBaseStorage.class).tableName("collections");
    admin.disableTable(collections);
    browser.press("Periods");
    browser.awaitPage("Cannot show this page", "it is disabled");
    assertThat(browser.find("main").getText()).doesNotContain("540.57");
    browser.screenshot("store-down");
    admin.enableTable(collections);
    browser.press("Try again");
    browser.awaitPage("540.57");
  }
}
