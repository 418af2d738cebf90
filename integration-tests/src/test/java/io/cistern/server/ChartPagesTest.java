package io.cistern.server;

import static io.cistern.server.ChartPages.DAY;
import static io.cistern.server.ChartPages.HOUR;
import static io.cistern.server.ChartPages.RANGE;
import static io.cistern.server.ChartPages.USAGE;
import static io.cistern.server.ChartPages.at;
import static io.cistern.server.ChartPages.card;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.openqa.selenium.Keys.ARROW_DOWN;
import static org.openqa.selenium.Keys.ARROW_LEFT;
import static org.openqa.selenium.Keys.ARROW_RIGHT;
import static org.openqa.selenium.Keys.END;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.HOME;
import static org.openqa.selenium.Keys.SHIFT;
import static org.openqa.selenium.Keys.TAB;
import static org.openqa.selenium.Keys.chord;

import io.cistern.Settings;
import io.cistern.TimeRange;
import io.cistern.container.RowKey;
import io.cistern.datastream.Annotation;
import io.cistern.datastream.Datastreams;
import io.cistern.datastream.LegacyServers;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The charts of sensors, datastreams and accounts, in Chromium. Each test has its own sensors. */
@Tag("slow")
class ChartPagesTest {
  private static final String JUNE = "2026-06-01T00:00";
  private static final int JUNE_HOURS = 720;

  private static Browser browser;
  private static ChartPages pages;

  @BeforeAll
  static void start() {
    browser = new Browser();
    pages = new ChartPages(browser, MemoryStores.newStore());
  }

  @AfterEach
  void noScriptFailed() {
    assertThat(browser.log()).allMatch(message -> message.contains("Failed to load resource"));
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      try (Browser unused = browser) {
        pages.close();
      }
    }
  }

  private static String liters(String sensor) {
    return card("READING_" + sensor + "#liters");
  }

  private static List<Annotation> annotationsOf(String sensor) {
    try (Datastreams streams = Datastreams.open(pages.store)) {
      return streams.annotations("READING_" + sensor + "#liters");
    }
  }

  @Test
  void aFailingFormulaIsAnErrorOnItsChartsAloneUntilItIsSwitchedOff() {
    pages.send("broken", JUNE, HOUR, JUNE_HOURS, i -> "liters=" + i % 2 + ",psi=50");
    pages.client.store(
        "/api/annotations",
        "{id: inverse, datastreams: ['READING_broken#liters'], begins_at: '2026-06-10T10:00:00Z', evaluate: 1 / v}");

    pages.open("sensors/broken", "720 readings");
    assertThat(pages.text(USAGE))
        .contains("inverse", "2026-06-10 12:00")
        .doesNotContain("as measured");
    assertThat(pages.text(liters("broken"))).contains("inverse", "2026-06-10 12:00");
    assertThat(pages.text(card("READING_broken#psi"))).contains("720 readings");

    pages.doubleClick("button[value=inverse]");
    browser.awaitPage("Switch on");
    pages.press(USAGE, HOME);
    pages.awaitReadout(USAGE, "2026-06-01", "12 L");
    assertThat(annotationsOf("broken")).extracting(Annotation::version).containsExactly(2);
  }

  @Test
  void aCustomerSeesOnlyTheWaterOfTheirOwnTime() {
    pages.send(
        "flat",
        JUNE,
        HOUR,
        JUNE_HOURS,
        i -> i / 240 == 1 ? "liters=30,state=\"sublet\"" : "liters=10,state=\"own\"");
    pages.account("away");
    pages.account("guest");
    pages.meters(
        "flat account_id=away from=2026-06-01 to=2026-06-11",
        "flat account_id=guest from=2026-06-11 to=2026-06-21",
        "flat account_id=away from=2026-06-21");

    pages.open("accounts/guest", "240 readings", "2026-06-11 00:00 to 2026-06-21 00:00");
    pages.open("accounts/guest?from=2026-05-01&to=2026-08-01", "240 readings", "sublet");
    assertThat(pages.text("[data-column=state]")).doesNotContain("own");
    pages.press(USAGE, END);
    pages.awaitReadout(USAGE, "2026-06-20", "720 L");

    pages.open("accounts/away", "480 readings");
    assertThat(pages.text("main")).doesNotContain("sublet", "No readings", "would be held");
    pages.press(USAGE, HOME, ARROW_RIGHT.toString().repeat(10));
    pages.awaitReadout(USAGE, "2026-06-21", "240 L");
  }

  @Test
  void leavingOutTenDaysByKeyboardWarnsThatTheBillWouldBeHeld() {
    pages.send("daily", JUNE, DAY, 30, i -> "liters=" + (500 + i % 7));
    pages.open("sensors/daily", "30 readings");
    assertThat(pages.text(USAGE)).doesNotContain("held");

    pages.press(liters("daily"), END, chord(SHIFT, ARROW_LEFT.toString().repeat(9)), "a");
    pages.type("Flooded pit", ENTER);

    browser.awaitPage("10 left out", "A bill for June 2026 would be held", "10 of 30 readings");
    assertThat(annotationsOf("daily"))
        .extracting(Annotation::span)
        .containsExactly(new TimeRange(at("2026-06-21T00:00"), at("2026-06-30T00:01")));
    assertThat(browser.driver.switchTo().activeElement())
        .isEqualTo(browser.find(liters("daily") + " .chart"));
  }

  @Test
  void aRegisterThatFellWarnsAtEveryZoom() {
    pages.send("fell", JUNE, HOUR, JUNE_HOURS, i -> "liters=" + (i < 400 ? 90_000 + 20 * i : 0));
    pages.meters("fell kind=register");

    pages.open(
        "sensors/fell?from=2026-06-17&to=2026-06-19",
        "June 2026 would be held",
        "fell from 97980 to 0");
    pages.press(USAGE, END);
    pages.awaitReadout(USAGE, "The hour from 2026-06-17 14:00", "20 L", "Its bill would be held");
  }

  @Test
  void theDialogsFormulaCorrectsARegistersStepsAndSavesOnce() {
    pages.send("fast", "2026-05-31T00:00", DAY, 32, i -> "liters=" + (100_000 + 600 * i));
    pages.meters("fast kind=register unit=L");
    pages.open("sensors/fast?from=2026-06-10&to=2026-06-12", "2 readings");

    pages.press(liters("fast"), "a");
    pages.type(chord(SHIFT, TAB));
    pages.type(ARROW_DOWN, TAB);
    pages.type("v * 0.95", TAB);
    pages.type("Runs 5% fast");
    pages.doubleClick("dialog .primary");
    browser.awaitPage("Each step: v * 0.95", "from 2026-06-10 00:00 until 2026-06-12 00:00");

    assertThat(annotationsOf("fast")).extracting(Annotation::version).containsExactly(1);
    assertThat(pages.text(RANGE)).startsWith("2026-06-10 00:00 to");
    pages.open("sensors/fast?from=2026-06-09&to=2026-06-19", "litres per day");
    for (String day : List.of("09 600", "10 570", "11 570", "12 600")) {
      pages.press(USAGE, ARROW_RIGHT);
      pages.awaitReadout(USAGE, "2026-06-" + day.substring(0, 2), day.substring(3) + " L");
    }
    assertThat(browser.find(liters("fast") + " .chart").getAccessibleName()).endsWith("in L");

    pages.open("datastreams/READING_fast%23liters", "32 readings");
    pages.press(liters("fast"), "a");
    browser.awaitText("dialog", "Correct their water");
    browser.type("[name=effect]", "C");
    browser.awaitText("dialog", "Formula, where v is the rise from one read to the next");
    browser.type("[name=effect]", ARROW_DOWN.toString());
    browser.awaitText("dialog", "changes the running total itself", "a false jump or fall");
  }

  @Test
  void theLinkKeepsTheViewThroughAReloadAndBack() {
    pages.send("zoomed", JUNE, HOUR, JUNE_HOURS, i -> "liters=" + i % 7);
    pages.open("sensors/zoomed", "720 readings");
    browser.drag(liters("zoomed") + " .u-over", 0.25, 0.5);
    browser.await(() -> assertThat(pages.text(RANGE)).startsWith("2026-06-08"));
    String dragged = pages.text(RANGE);

    browser.driver.navigate().refresh();
    browser.awaitPage(dragged);
    browser.click("Day");
    browser.awaitPage("24 readings");
    browser.driver.navigate().back();
    browser.awaitPage(dragged);
    pages.doubleClick(liters("zoomed") + " .u-over");
    browser.awaitPage("720 readings");
    assertThat(browser.driver.getCurrentUrl()).endsWith("#/sensors/zoomed");
  }

  @Test
  void keysAndFingersZoomAndPan() {
    pages.send("keys", JUNE, HOUR, JUNE_HOURS, i -> "liters=" + i % 7);
    String chart = liters("keys");
    pages.open("sensors/keys?from=2026-06-10&to=2026-06-19", "216 readings");

    pages.press(chart, "+");
    browser.awaitPage("2026-06-13 00:00 to 2026-06-16 00:00", "72 readings");
    pages.press(chart, ">");
    browser.awaitPage("2026-06-14 12:00 to 2026-06-17 12:00");
    pages.press(chart, HOME, chord(SHIFT, ARROW_RIGHT.toString().repeat(3)), ENTER);
    browser.awaitPage("2026-06-14 12:00 to 2026-06-14 15:01", "4 readings");

    pages.open("sensors/keys?from=2026-06-01&to=2026-06-21", "480 readings");
    pages.touch(chart, new double[] {0.2}, new double[] {0.7});
    awaitRangeNear("2026-06-05T00:00", "2026-06-15T00:00");
    pages.touch(chart, new double[] {0.4, 0.6}, new double[] {0.25, 0.75});
    awaitRangeNear("2026-06-08T00:00", "2026-06-12T00:00");
  }

  @Test
  void tabReachesEveryControlInTheOrderOfThePage() {
    pages.send("tabbed", JUNE, HOUR, 48, i -> "liters=" + i % 7 + ",valve=\"open\"");
    pages.client.store(
        "/api/annotations",
        "{id: tabbed, datastreams: ['READING_tabbed#liters'], begins_at: '2026-06-01T10:00:00Z', ends_before: '2026-06-01T12:00:00Z', exclude: true}");
    pages.open("sensors/tabbed", "2 left out");
    browser.driver.executeScript("arguments[0].focus()", browser.find(".chart-tools :last-child"));

    for (String name :
        List.of(
            "Chart of Usage, in L",
            "Show raw",
            "Annotate",
            "Chart of liters, in L",
            "Changes of valve",
            "Show",
            "Switch off")) {
      pages.type(TAB);
      assertThat(browser.driver.switchTo().activeElement().getAccessibleName().strip())
          .isEqualTo(name);
    }
    pages.type(ENTER);
    browser.awaitPage("48 readings", "Switch on");
    browser.await(
        () ->
            assertThat(browser.driver.switchTo().activeElement().getText()).isEqualTo("Switch on"));
  }

  private static void awaitRangeNear(String from, String to) {
    browser.await(
        () -> {
          String label = pages.text(RANGE).replaceAll(" (?=\\d\\d:)", "T");
          assertThat(at(label.substring(0, 16))).isCloseTo(at(from), within(2, ChronoUnit.HOURS));
          assertThat(at(label.substring(20, 36))).isCloseTo(at(to), within(2, ChronoUnit.HOURS));
        });
    browser.awaitPage("readings");
  }

  @Test
  void readingsInAnyColumnShowAlsoOnAnOpenPage() {
    pages.send("live", "2024-06-01T00:00", HOUR, 5, i -> "liters=1");
    pages.send("live", JUNE, HOUR, 7, i -> "psi=50");
    pages.open("sensors/live", "Sensor live");
    browser.awaitText(card("READING_live#psi"), "7 readings");

    pages.send(
        "live",
        "2026-06-02T00:00",
        HOUR,
        4,
        i -> "psi=51,volts=3.6,valve=\"" + (i < 3 ? "open" : "<b>shut</b>") + "\"");

    browser.awaitText(card("READING_live#psi"), "11 readings");
    browser.awaitText(card("READING_live#volts"), "4 readings");
    browser.awaitText(
        "[data-column=valve]", "<b>shut</b>", "open 2026-06-02 00:00 2026-06-02 02:00 3");
  }

  @Test
  void theAxisOfAMeterWithoutAUnitIsInTheOneThatBillsTake() {
    for (String column : List.of("dial", "dial_m3")) {
      pages.send(column, JUNE, HOUR, 5, i -> column + "=" + i);
      pages.meters(column + " kind=register column=" + column);
      pages.open("sensors/" + column, "5 readings");
      assertThat(browser.find("[data-datastream] .chart").getAccessibleName())
          .endsWith(column.equals("dial") ? "in L" : "m3");
    }
  }

  @Test
  void aCollectionIsNotListedAsASensor() {
    pages.send("listed", JUNE, HOUR, 1, i -> "liters=1");
    pages.store.putCollection("READING_remarks", Remark.class);

    pages.open("sensors", "listed");
    assertThat(pages.text("main")).doesNotContain("remarks");
  }

  record Remark(@RowKey String id, String text) {}

  @Test
  void aStitchedDatastreamHasNoFalseGapAndOneUnit() {
    pages.send("quick", JUNE, Duration.ofMinutes(15), 96, i -> "ft=10");
    pages.send("slow", "2026-06-02T00:00", HOUR, 24, i -> "m=3.048");
    pages.client.store(
        "/api/datastreams?zone=Europe/Madrid",
        """
        - id: creek
          unit: ft
          attributes: {datum: 0}
          configs:
            - source: {container: READING_quick, column: ft}
            - {begins_at: 2026-06-02, source: {container: READING_slow, column: m}, evaluate: v / 0.3048 + datum}
        - {id: depth, derived: {inputs: {level: creek}, evaluate: level - 4}}
        """);
    pages.client.store(
        "/api/annotations?zone=Europe/Madrid",
        "{id: moved, datastreams: [creek], begins_at: '2026-06-02T20:00', attributes: {datum: 0.5}}");

    pages.open("datastreams/depth", "level - 4", "Sets datum = 0.5", "Change of source");
    assertThat(pages.text("main")).doesNotContain("No readings");
    pages.press(card("creek"), END);
    pages.awaitReadout(card("creek"), "2026-06-02 23:00", "10.5 ft", "Raw: 10 ft");
    assertThat(browser.find(card("creek") + " .chart").getAccessibleName()).endsWith("in ft");

    pages.open("datastreams/creek?from=2026-06-01T22:00&to=2026-06-02T01:30", "10 readings");
    assertThat(pages.text("main")).doesNotContain("No readings");
  }

  @Test
  void shortGapsOfAYearAreNoBandsUntilZoomedInOn() {
    for (int week = 0; week < 52; week++) {
      int hours = week * 168;
      String first = LocalDate.of(2025, 1, 1).plusWeeks(week) + "T00:00";
      pages.send("radio", first, HOUR, 140, i -> "liters=" + 20 * (hours + i));
    }
    pages.meters("radio kind=register");

    pages.open("sensors/radio", "7,280 readings");
    assertThat(pages.text(liters("radio"))).doesNotContain("No readings");
    browser.click("Month");
    browser.awaitText(liters("radio"), "No readings");
  }

  @Test
  void theReadoutTellsEveryValueAndInstantApart() {
    pages.send(
        "autumn",
        "2025-10-26T00:00",
        HOUR,
        6,
        i -> "liters=" + (i == 0 ? "0.12345678901234566" : i));
    pages.open("sensors/autumn", "6 readings");
    pages.press(liters("autumn"), HOME);
    pages.awaitReadout(liters("autumn"), "2025-10-26 00:00", "0.12345678901234566 L");
    pages.type(ARROW_RIGHT, ARROW_RIGHT);
    pages.awaitReadout(liters("autumn"), "2025-10-26 02:00 UTC+02:00", "2 L");
    pages.type(ARROW_RIGHT);
    pages.awaitReadout(liters("autumn"), "2025-10-26 02:00 UTC+01:00", "3 L");
    pages.press(USAGE, HOME);
    pages.awaitReadout(USAGE, "The hour from 2025-10-26 00:00");

    pages.send("flux", JUNE, Duration.ofMillis(50), 40, i -> "co2=" + i);
    pages.open("sensors/flux", "40 readings");
    pages.press(card("READING_flux#co2"), HOME, ARROW_RIGHT);
    pages.awaitReadout(card("READING_flux#co2"), "2026-06-01 00:00:00.050", "1");
  }

  @Test
  void theDialogSpeaksInTheUsersWordsAndZone() {
    pages.send("typed", JUNE, HOUR, 48, i -> "liters=" + i % 7);
    pages.open("sensors/typed", "48 readings");
    browser.click("Annotate");
    browser.click("type its times");
    pages.type("Why not");
    pages.setTime("ends", "2026-05-31T23:00");
    assertRefused("“Until” must be later than “From”, which is 2026-06-01 00:00.");
    pages.setTime("begins", "2026-03-29T02:30");
    assertRefused("The clocks in Europe/Madrid skip 2026-03-29 02:30.");

    pages.setTime("begins", "2025-10-26T02:30");
    browser.type("[name=begins-pass]", "S");
    browser.type("[name=effect]", "C");
    browser.type("[name=formula]", "x *");
    assertRefused("Cannot read the formula 'x *'");
    browser.type("[name=formula]", " 2");
    assertRefused("The formula uses “x”, which is not known here. Write v for the reading.");
    browser.find("[name=formula]").clear();
    browser.type("[name=formula]", "v * 2\n");

    browser.awaitPage("2025-10-26 02:30 UTC+01:00");
    assertThat(annotationsOf("typed").get(0).span().from())
        .isEqualTo(Instant.parse("2025-10-26T01:30:00Z"));
  }

  private static void assertRefused(String start) {
    browser.click("Save");
    browser.await(() -> assertThat(pages.text("dialog .error")).startsWith(start));
  }

  @Test
  @Tag("slow")
  void anOlderDatabaseThatGoesDownUnderAnOpenPageFailsItsChartsAloneUntilItIsBack(
      @TempDir Path folder) throws Exception {
    long june = at(JUNE).getEpochSecond();
    try (LegacyServers servers = LegacyServers.start(folder)) {
      servers.sql(
          "CREATE TABLE volumes (ts BIGINT PRIMARY KEY, liters DOUBLE)",
          "INSERT INTO volumes SELECT %d + 3600 * seq, 10 FROM seq_0_to_719".formatted(june));
      servers.write("pipe psi=50 %d\npipe psi=51 %d".formatted(june, june + 3600));
      Map<String, String> settings = new HashMap<>(servers.settings());
      settings.put(StorageStore.LEASE, "PT0S");
      settings.put(StorageStore.SETTLING_WINDOW, "PT0S");
      try (ChartPages old =
          new ChartPages(browser, new StorageStore(new MemoryStorage(), new Settings(settings)))) {
        old.send("old", JUNE, HOUR, 100, i -> "volts=3.6");
        old.client.store(
            "/api/datastreams",
            """
            - {id: volume, unit: L, configs: [source: {store: legacy, table: volumes, time: ts, time_unit: s, column: liters}]}
            - {id: pressure, configs: [source: {store: influx, measurement: pipe, field: psi}]}
            - {id: both, derived: {inputs: {p: pressure, u: 'READING_old#volts'}, evaluate: p * u}}
            """);
        old.meters("old datastream=volume");

        old.open("sensors/old", "720 readings", "as measured for bills");
        String range = old.text(RANGE);
        servers.stopMariaDb();
        browser.awaitText(USAGE + " .error", "legacy");
        browser.awaitText(card("volume") + " .error", "legacy");
        assertThat(old.text(USAGE)).doesNotContain("as measured");
        assertThat(old.text(RANGE)).isEqualTo(range);
        old.open("sensors/old", "100 readings", "legacy");

        old.open("datastreams/both", "2 readings");
        assertThat(old.text(card("READING_old#volts") + " h2")).startsWith("READING_old#volts");
        servers.stopInflux();
        browser.awaitText(card("pressure") + " .error", "influx");
        browser.awaitText(card("both") + " .error", "influx");
        assertThat(old.text(card("READING_old#volts"))).contains("2 readings");
        old.open("datastreams/both", "Derived from", "influx");

        servers.launchInflux();
        browser.awaitText(card("both"), "2 readings");
        browser.await(() -> assertThat(old.text("main")).doesNotContain("influx"));
      }
    }
  }
}
