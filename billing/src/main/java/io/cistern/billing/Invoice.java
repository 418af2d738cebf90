package io.cistern.billing;

import com.google.common.html.HtmlEscapers;
import io.cistern.CisternException;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.formula.Rational;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A bill as printable HTML that needs no other file and runs no script. All text is escaped. */
public final class Invoice {
  /** What ends a document that {@link #head} began. */
  public static final String TAIL = "</body></html>\n";

  private static final int MAX_NOTES = 6;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);
  private static final String STYLE =
      """
      @page { margin: 16mm }
      body { margin: 0; font: 13px/1.45 system-ui, sans-serif; color: #1b242c; background: #fff }
      article { max-width: 700px; margin: 28px auto; padding: 0 12px; overflow-wrap: anywhere }
      article + article { break-before: page }
      header { display: flex; justify-content: space-between; gap: 32px; padding-bottom: 12px; border-bottom: 3px solid #1d6fa5 }
      h1 { margin: 0; font-size: 24px }
      h2 { margin: 22px 0 6px; font-size: 12px; letter-spacing: .06em; text-transform: uppercase; color: #1d6fa5 }
      p { margin: 4px 0 }
      .due { flex: none; text-align: right }
      .due b { display: block; font-size: 24px }
      .who { display: grid; grid-template-columns: 1fr 1fr; gap: 32px; white-space: pre-line }
      .mark { margin-top: 14px; padding: 8px 12px; border: 2px solid #b45309; border-radius: 4px }
      table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
      th, td { padding: 4px 0 4px 12px; text-align: right; vertical-align: top; border-top: 1px solid #d5dbe1; white-space: nowrap }
      th:first-child, td:first-child { padding-left: 0; text-align: left; white-space: normal }
      tr.sum > * { border-top: 2px solid #1b242c; font-weight: 700 }
      small, footer { display: block; font-size: 11.5px; font-weight: 400; color: #55616c }
      footer { margin-top: 22px }
      svg { display: block; width: 100%; font-size: 11px; fill: #55616c }
      """;

  private final Explanation explanation;
  private final Bill bill;
  private final Basis basis;
  private final BigDecimal total;
  private final StringBuilder html = new StringBuilder();

  private Invoice(Explanation explanation) {
    this.explanation = explanation;
    this.bill = explanation.bill();
    this.basis = explanation.basis();
    check(bill);
    this.total = bill.total().orElseThrow();
  }

  /** Fails, with the reason, if the bill is a hold and so has no invoice. */
  public static void check(Bill bill) {
    if (bill.isHeld()) {
      throw new CisternException(
          "Cannot invoice %s for %s: it is held. %s"
              .formatted(bill.accountId(), bill.period(), bill.reason()));
    }
  }

  /** Returns a whole document. A held account has no invoice. */
  public static String html(Explanation explanation) {
    Bill bill = explanation.bill();
    return head("Water bill " + bill.accountId() + ", " + bill.period())
        + article(explanation)
        + TAIL;
  }

  /** Returns the beginning of a document for many {@link #article}s. */
  public static String head(String title) {
    return "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
        + "<meta name='viewport' content='width=device-width, initial-scale=1'>"
        + ("<title>" + escape(title) + "</title>\n<style>\n" + STYLE + "</style></head><body>\n");
  }

  /** Returns one invoice, which prints on pages of its own. */
  public static String article(Explanation explanation) {
    Invoice invoice = new Invoice(explanation);
    invoice.heading();
    invoice.reads();
    invoice.chart();
    invoice.charges();
    invoice.add(
        "<footer>Made from the readings received by %s.</footer></article>\n",
        invoice.time(invoice.bill.asOf()));
    return invoice.html.toString();
  }

  private void heading() {
    Account account = basis.account();
    add("<article><header><div><h1>Water bill</h1>%s</div>", metadata("utility_name"));
    add("<div class='due'>Total<b>%s %s</b></div></header>\n", money(total), metadata("currency"));
    add(
        "<div class='who'><div><h2>Billed to</h2>%s</div>",
        Stream.of(account.name(), account.address(), account.email(), "Account " + account.id())
            .filter(line -> !line.isEmpty())
            .collect(Collectors.joining("\n")));
    add(
        "<div><h2>Period</h2>%s\nTariff %s, %s\nRevision %s</div></div>\n",
        Wording.days(bill.period().from(), bill.period().to()),
        account.tariff(),
        account.rateClass(),
        bill.revision());
    if (bill.status() == Bill.Status.ESTIMATED) {
      add(
          "<p class='mark'><b>Estimated.</b> Some readings are missing or were not taken. %s of the %s litres are estimated from the others.</p>\n",
          grouped(bill.estimatedLiters()), grouped(bill.liters()));
    }
    if (bill.revision() > 1) {
      add(
          "<p class='mark'><b>Revised.</b> This replaces the bill of %s for the same period. The adjustment is %s.</p>\n",
          money(total.subtract(bill.adjustment())), money(bill.adjustment()));
    }
  }

  private void reads() {
    add("<h2>Readings</h2><table><tr><th>Meter<th>From<th>To<th>Litres");
    for (Basis.Use use : basis.uses()) {
      Meter meter = use.source().meter();
      add("\n<tr><td>%s<small>%s</small>", meter.sensorId(), describe(use));
      if (use.boundaries().isEmpty()) {
        add("<td>%s<td>%s", time(use.source().span().from()), time(use.source().span().to()));
      }
      use.boundaries()
          .forEach(
              read ->
                  add(
                      "<td>%s<small>%s%s</small>",
                      grouped(read.value()),
                      time(read.time()),
                      read.interpolated() ? ", estimated" : ""));
      add("<td>%s", grouped(use.liters()));
    }
    if (bill.status() == Bill.Status.ESTIMATED) {
      add(
          "\n<tr><td colspan='3'>Estimated for missing readings<td>%s",
          grouped(bill.estimatedLiters()));
    }
    add("\n<tr class='sum'><td colspan='3'>Water used<td>%s</table>\n", grouped(bill.liters()));
    List<String> notes = new ArrayList<>();
    for (Basis.Use use : basis.uses()) {
      String sensor = use.source().meter().sensorId() + ": ";
      use.annotations().forEach(note -> notes.add(sensor + "corrected by annotation " + note.id()));
      use.flags().forEach(flag -> notes.add(sensor + flag.describe(bill.period().zone())));
    }
    notes.stream().limit(MAX_NOTES).forEach(note -> add("<small>%s.</small>", note));
    if (notes.size() > MAX_NOTES) {
      add("<small>And %s more such notes.</small>", notes.size() - MAX_NOTES);
    }
  }

  private static String describe(Basis.Use use) {
    Meter meter = use.source().meter();
    if (!meter.isRegister()) {
      return "Sum of " + grouped(BigDecimal.valueOf(use.readings())) + " readings";
    }
    boolean plain = meter.multiplier().compareTo(BigDecimal.ONE) == 0;
    return "Register"
        + (meter.unit().isEmpty() ? "" : " in " + meter.unit())
        + (plain ? "" : ", times " + grouped(meter.multiplier()));
  }

  private void chart() {
    if (!explanation.days().isEmpty()) {
      add("<h2>Litres each day</h2>");
      html.append(UsageChart.svg(explanation.days()));
      if (bill.estimatedLiters().signum() != 0) {
        add("<small>Hatched bars are estimated.</small>");
      }
    }
  }

  private void charges() {
    add("<h2>Charges</h2><table>");
    for (Basis.Part part : basis.parts()) {
      if (basis.parts().size() > 1 || !part.factor().equals(Rational.ONE)) {
        add(
            "\n<tr><th colspan='2'>%s<small>%s litres in %s days of service, which is %s of a normal period</small>",
            Wording.days(part.from(), part.to()),
            grouped(Amounts.liters(part.liters())),
            Wording.number(part.days()),
            Wording.number(part.factor()));
      }
      Optional<Price.Share> share = explanation.shareOf(part);
      for (int i = 0; i < part.lines().size(); i++) {
        add("\n<tr><td>%s", Wording.charge(part.lines().get(i).name()));
        if (share.isPresent()) {
          share.get().quote().lines().get(i).tiers().stream()
              .filter(tier -> tier.units().signum() != 0)
              .forEach(tier -> add("<small>%s</small>", Wording.tier(share.get(), tier)));
        }
        add("<td>%s", money(part.lines().get(i).amount()));
      }
    }
    if (basis.rounding(total).signum() != 0) {
      add("\n<tr><td>Rounding<td>%s", money(basis.rounding(total)));
    }
    add("\n<tr class='sum'><td>Total<td>%s</table>\n", money(total));
  }

  private String metadata(String key) {
    return explanation.price().stream()
        .flatMap(price -> price.shares().stream())
        .flatMap(share -> share.term().tariff().metadata(key).stream())
        .findFirst()
        .orElse("");
  }

  private String time(Instant time) {
    return TIME.format(time.atZone(bill.period().zone()));
  }

  private static String money(BigDecimal amount) {
    return String.format(Locale.ROOT, "%,.2f", amount);
  }

  private static String grouped(BigDecimal number) {
    return String.format(Locale.ROOT, "%,." + Amounts.trim(number).scale() + "f", number);
  }

  /** Appends markup, with escaped values in place of each {@code %s}. */
  private void add(String markup, Object... values) {
    html.append(
        markup.formatted(Arrays.stream(values).map(value -> escape(value.toString())).toArray()));
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
