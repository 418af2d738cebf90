package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.billing.presentation.Explanation;
import io.cistern.billing.presentation.Invoice;
import io.cistern.billing.presentation.RawReading;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExplanationTest {
  private final Utility town = new Utility();

  @BeforeEach
  void openAccount() {
    town.tariff(
        "t",
        "2000-01-01",
        "fixed: 10",
        "tier_starts: [0, 11]",
        "tier_prices: [1, 2]",
        "commodity_charge: Tiered",
        "bill: fixed+commodity_charge");
    town.account("A", "m", "tariff=t", "billing_name=<b>Ann & Co</b>");
  }

  @Test
  void oldBillIsRecalculatedWhateverHasChangedSince() {
    town.meters("m kind=register");
    town.readsAt(
        "m", "2026-06-01", 48210, "2026-06-11", 0, "2026-06-29", 61210, "2026-06-30", 70000);
    town.annotate(
        "{id: test-run, datastreams: ['READING_m#liters'], begins_at: 2026-06-30, exclude: true}");
    Bill bill = town.bill("2026-06");
    town.daily("m", "2026-06-10", 1, 2, 3);
    town.annotate("{id: test-run, datastreams: ['READING_m#liters'], evaluate: v * 2}");
    town.meters("m unit=gal");
    town.tariff("t", "2000-01-01", "bill: 1");
    town.account("A", "other");

    Explanation explanation = Explanation.of(town.store, bill);

    assertThat(explanation.readingsAgree()).isTrue();
    assertThat(explanation.recalculatedTotal()).contains(new BigDecimal("26.00"));
    assertThat(explanation.text())
        .containsSubsequence(
            "Opening read 48210 at 2026-06-01T00:00-07:00",
            "Closing read 61210",
            "Annotation test-run, version 1",
            "(raw 70000 excluded)",
            "so ignored (raw 0)",
            "Measured: 13000 L",
            "Tier 1 (0 to 10): 10 kilolitre at 1 = 10",
            "Tier 2 (over 10): 3 kilolitre at 2 = 6",
            "same total: 26.00");
    assertThat(explanation.readings().map(RawReading::raw).toList())
        .containsExactly(48210.0, 0.0, 61210.0, 70000.0);
  }

  @Test
  void billCondensesManyFlagsAndTheExplanationStillMarksEachReading() {
    town.hourly(
        "m",
        "2026-06-01",
        IntStream.range(0, 720).mapToDouble(hour -> hour % 12 == 0 ? -1 : 1).toArray());
    Bill bill = town.bill("2026-06");
    assertThat(bill.basis().uses().get(0).flags()).hasSize(52);
    assertThat(
            Explanation.of(town.store, bill)
                .readings()
                .filter(one -> one.flag().isPresent())
                .map(RawReading::raw)
                .toList())
        .hasSize(60)
        .containsOnly(-1.0);
  }

  @Test
  void billOutlivesItsReadings() {
    town.read("m", "2026-06-10", 2000);
    Bill bill = town.bill("2026-06");
    town.store.containers().drop("READING_m");

    Explanation explanation = Explanation.of(town.store, bill);

    assertThat(explanation.text()).contains("readings were removed", "same total: 12.00");
    assertThat(Invoice.html(explanation)).contains("12.00").doesNotContain("<svg");
  }

  @Test
  void invoiceMarksEstimatesChartsEachDayAndKeepsTextAsText() {
    town.steady("m", "2026-06-02", "2026-07-01", Duration.ofHours(1), 10);
    String html = Invoice.html(Explanation.of(town.store, town.bill("2026-06")));
    assertThat(html)
        .contains(
            "0.24 of the 7.2 kilolitre are estimated",
            "&lt;b&gt;Ann &amp; Co&lt;/b&gt;",
            "2026-06-01: 240 L",
            "2026-06-30: 240 L",
            "17.20")
        .doesNotContain("<b>Ann");
  }

  @Test
  void holdIsExplainedButNotInvoiced() {
    Explanation explanation = Explanation.of(town.store, town.bill("2026-06"));
    assertThat(explanation.text()).contains("unknown sensor");
    assertThatThrownBy(() -> Invoice.html(explanation))
        .hasMessageStartingWith("Cannot invoice A for 2026-06: it is held");
  }
}
