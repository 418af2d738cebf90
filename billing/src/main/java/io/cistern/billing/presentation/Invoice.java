package io.cistern.billing.presentation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import com.google.common.io.Resources;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import io.cistern.CisternException;
import io.cistern.billing.Bill;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Bills as printable HTML that needs no other file and runs no script. All text is escaped. */
public final class Invoice {
  private static final Template TEMPLATE =
      Mustache.compiler().emptyStringIsFalse(true).compile(standardText());

  private Invoice() {}

  /** Fails, with the reason, if the bill is a hold and so has no invoice. */
  public static void check(Bill bill) {
    if (bill.isHeld()) {
      throw new CisternException(
          "Cannot invoice %s for %s: it is held. %s"
              .formatted(bill.accountId(), bill.period(), bill.reason()));
    }
  }

  /** Returns a whole document for one bill. */
  public static String html(Explanation explanation) {
    Bill bill = explanation.bill();
    StringWriter html = new StringWriter();
    write(
        "Water bill " + bill.accountId() + ", " + bill.period(),
        List.of(explanation).iterator(),
        html);
    return html.toString();
  }

  /** Writes one document, in which each invoice prints on pages of its own. */
  public static void write(String title, Iterator<Explanation> bills, Writer out) {
    TEMPLATE.execute(
        Map.of("title", title, "invoices", Iterators.transform(bills, InvoiceFields::of)), out);
  }

  private static String standardText() {
    try {
      return Resources.toString(Resources.getResource(Invoice.class, "invoice.html"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
