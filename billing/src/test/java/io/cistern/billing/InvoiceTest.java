package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.Cursor;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.BillingOffice;
import io.cistern.billing.presentation.Explanation;
import io.cistern.billing.presentation.Invoice;
import io.cistern.billing.presentation.InvoiceTemplate;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.Tariffs;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A's dial shows 31 ccf for June, which is 87,782.2244352 litres. */
class InvoiceTest {
  private static final Signature CLERK = new Signature("clerk", "as agreed");
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("d MMMM uuuu", Locale.ENGLISH);

  private final Utility town = new Utility();
  private final BillingOffice office = new BillingOffice(town.store);

  @BeforeEach
  void oneHouse() {
    tariff(
        "payment_days: 14, label_subtotal: City tax",
        "1.10*(service_charge+commodity_charge+sewer_charge)");
    town.account("A", "a", "tariff=city;billing_name=Ann;billing_address=1 Old Road");
    town.meters("a kind=register unit=ccf");
    town.monthly("a", "2026-06-01", 1000, 1031);
  }

  @Test
  void hasWhatAMailedBillNeeds() {
    town.run("2026-06");
    town.account("A", "a", "tariff=city;billing_name=Ann;billing_address=2 New Road");
    LocalDate issued =
        LocalDate.ofInstant(new Bills(town.store).run(1).orElseThrow().at(), Utility.ZONE);
    assertThat(text(latest()))
        .contains(
            "Number 1-A-20260601",
            "Date of issue " + DATE.format(issued),
            "Due date " + DATE.format(issued.plusDays(14)),
            "Ann 2 New Road",
            "Period 1 June 2026 to 30 June 2026",
            "In all 87,782 litres 31 ",
            "Service charge 1 month 20.00 20.00",
            "Water used 31 ccf 62.75",
            "Tier 1, 0 to 10 ccf 10 ccf 1.55 15.50",
            "Tier 2, over 10 ccf 21 ccf 2.25 47.25",
            "Sewer charge 31 ccf 0.50 15.50",
            "City tax 98.25 10% 9.83",
            "Total 108.08")
        .doesNotContain("Old Road", "ubtotal", "each day")
        .doesNotContainPattern("\\.\\d{4}");
  }

  @Test
  void formulasGetWordsAndPartOfAPeriodIsInProportion() {
    tariff(
        "currency: USD", "12+2*usage_ccf+usage_ccf*usage_ccf/31+0.9*(service_charge+sewer_charge)");
    town.meters("a kind=register unit=ccf account_id=A from=2026-06-16");
    town.read("a", "2026-06-16", 1015.5);
    town.run("2026-06");
    assertThat(text(latest()))
        .contains(
            "Fixed charge 0.5 month 12.00 6.00",
            "Water used 15.5 ccf 2.00 31.00",
            "Other charge 1 15.50 15.50",
            "Discount 17.75 -10% -1.78",
            "Rounding 0.01",
            "Total 68.48 USD");
  }

  @Test
  void aRevisionAndAReversalNameTheBillBefore() {
    town.run("2026-06");
    office.adjust("A", Utility.month("2026-06"), new BigDecimal("-8.08"), "leak_credit", CLERK);
    assertThat(text(latest()))
        .contains(
            "replaces bill 1-A-20260601 of 108.08", "Leak credit 1 -8.08 -8.08", "Total 100.00");
    Run cancel = office.cancel("A", Utility.month("2026-06"), CLERK);
    assertThat(text(Invoice.billsOf(new Bills(town.store), cancel.number()).first().orElseThrow()))
        .contains(
            "Reversal of a water bill",
            "Number 3-A-20260601",
            "Credit -100.00",
            "reverses bill 2-A-20260601 of 100.00")
        .doesNotContain("Due", "Service charge");
    town.run("2026-06");
    assertThat(text(latest())).contains("Number 4-A-20260601").doesNotContain("Revised");
  }

  @Test
  void aUtilitySavesATemplateOfItsOwn() {
    town.run("2026-06");
    InvoiceTemplate.parse("own", "{{#invoices}}Factura {{number}}: {{usage}} {{unit}}{{/invoices}}")
        .saveIn(town.store);
    assertThat(text(latest())).isEqualTo("Factura 1-A-20260601: 31 ccf");
    InvoiceTemplate.reset(town.store);
    assertThat(text(latest())).contains("Water bill");
  }

  @Test
  void aFaultyTemplateIsRefusedWithItsName() {
    Map.of(
            "{{#invoices}}{{totl}}{{/invoices}}",
            "no field 'totl'",
            "{{#invoices}}\n{{/parts}}",
            "line 2",
            "{{total}}",
            "needs {{#invoices}}",
            "{{#invoices}}{{>head}}{{/invoices}}",
            "one file")
        .forEach(
            (text, fault) ->
                assertThatThrownBy(() -> InvoiceTemplate.parse("own.html", text))
                    .hasMessageContainingAll("own.html", fault));
    town.run("2026-06");
    Invoice misplaced =
        new Invoice(
            town.store, InvoiceTemplate.parse("own.html", "{{#invoices}}{{price}}{{/invoices}}"));
    assertThatThrownBy(() -> misplaced.writeAll(Cursor.of(List.of(latest())), new StringWriter()))
        .hasMessageContainingAll("own.html", "price", "line 1");
  }

  private void tariff(String metadata, String bill) {
    new Tariffs(town.store)
        .add(
            "city",
            Tariff.parse(
                "city",
                """
        metadata: {effective_date: 2026-01-01, bill_frequency: monthly, bill_unit: ccf, %s}
        rate_structure:
          HOME:
            service_charge: 20
            commodity_charge: Tiered
            tier_starts: [0, 11]
            tier_prices: [1.55, 2.25]
            sewer_charge: 0.5*usage_ccf
            bill: %s
        """
                    .formatted(metadata, bill)));
  }

  private Bill latest() {
    return new Bills(town.store).find("A", Utility.month("2026-06")).orElseThrow();
  }

  /** Returns the words of an invoice, without its markup. */
  private String text(Bill bill) {
    return Invoice.html(Explanation.of(town.store, bill))
        .replaceAll("(?s)<style>.*</style>|<[^>]*>", " ")
        .replaceAll("\\s+", " ")
        .strip();
  }
}
