package io.cistern.server;

import static io.cistern.server.MemoryTown.JUNE;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import io.cistern.server.http.Role;
import io.cistern.testing.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** HBase, in a process of its own, is killed under open pages and started again. */
@Tag("slow")
@Timeout(600)
class HBaseOutageTest {
  private static final String DOWN = "The store does not answer";

  @TempDir Path folder;
  private Process hbase;

  @AfterEach
  void kill() throws InterruptedException {
    if (hbase != null) {
      hbase.destroyForcibly().waitFor();
    }
  }

  @Test
  void pagesSaySoShowNoFiguresAndComeBackWithIt() throws Exception {
    start();
    try (Store store = Cistern.builder().environment(Map.of()).data(folder).open();
        MemoryTown town = new MemoryTown(store, Listener.onLoopback(0))) {
      town.bill(JUNE);
      Browser browser = town.open(Role.CLERK, "periods");
      browser.awaitPage("546.75", "45 L");
      browser.driver.get(town.server.uri() + "#/sensors/m1");
      browser.awaitPage("6,048 readings");

      kill();
      browser.awaitText("#stalled", DOWN, "may be out of date");
      browser.click("Day");
      browser.awaitText(ChartPages.USAGE + " .error", DOWN);
      browser.awaitText(ChartPages.card("READING_m1#liters") + " .error", DOWN);
      assertThat(browser.find("main").getText()).doesNotContain("readings", "as measured");
      browser.click("Periods");
      // The server has June in memory, but cannot know that nobody has changed it.
      browser.await(
          () -> assertThat(browser.find("main").getText()).doesNotContain("Sensor m1", "546.75"));
      assertThat(browser.find("body").getText()).containsAnyOf(DOWN, "Cannot show this page");

      start();
      browser.await(
          () -> {
            // A request that HBase's client gave up on meanwhile is not repeated unasked.
            browser
                .driver
                .findElements(By.xpath("//button[.='Try again']"))
                .forEach(WebElement::click);
            assertThat(browser.find("main").getText()).contains("546.75");
          });
      browser.click("A-1001");
      browser.press("Adjust");
      browser.enter("amount", "5");
      browser.enter("reason", "after the outage", Keys.ENTER);
      browser.awaitPage("Run 2", "35.56", "10,222 L");
      assertThat(browser.find("#stalled").isDisplayed()).isFalse();
    }
  }

  private void start() throws IOException {
    hbase =
        Cli.with("--data", folder.toString())
            .process("start", "--foreground")
            .redirectErrorStream(true)
            .start();
    assertThat(hbase.inputReader().lines().anyMatch(line -> line.contains("is running"))).isTrue();
  }
}
