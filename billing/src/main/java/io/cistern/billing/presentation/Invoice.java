package io.cistern.billing.presentation;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.billing.Bill;
import io.cistern.billing.Run;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.usage.MeterReader;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Bills as printable HTML that needs no other file and runs no script. All text is escaped. Use it
 * from one thread.
 */
public final class Invoice {
  private final Store store;
  private final InvoiceTemplate template;
  private final Bills ledger;
  private final Map<Long, Optional<Instant>> issueTimes = new HashMap<>();

  public Invoice(Store store, InvoiceTemplate template) {
    this.store = store;
    this.template = template;
    this.ledger = new Bills(store);
  }

  /** Fails, with the reason, if the bill is a hold and so has no invoice. */
  public static void check(Bill bill) {
    if (bill.isHeld()) {
      throw new CisternException(
          "Cannot invoice %s for %s: it is held. %s"
              .formatted(bill.accountId(), bill.period(), bill.reason()));
    }
  }

  /** Returns a whole document for one bill, by the template of its store. */
  public static String html(Explanation explanation) {
    Invoice invoice = new Invoice(explanation.store(), InvoiceTemplate.of(explanation.store()));
    return invoice.document(explanation.bill(), invoice.fields(List.of(explanation)).get(0));
  }

  /** Returns the bills, reversals and holds that an entry of the ledger made. */
  public static Cursor<Bill> billsOf(Bills ledger, long run) {
    Run entry =
        ledger.run(run).orElseThrow(() -> new NotFoundException("Cannot find the bill run " + run));
    if (!entry.issues()) {
      throw new CisternException(
          "Cannot invoice run %d: an entry of the kind %s issues no bills"
              .formatted(run, entry.decision().kind()));
    }
    return ledger.madeBy(entry);
  }

  /** Writes one document, in which each invoice prints on pages of its own. */
  public void writeAll(Cursor<Bill> bills, Writer out) {
    template.write(
        "Water bill",
        bills
            .pages(MeterReader.PAGE)
            .flatMap(page -> Cursor.of(fields(Explanation.ofAll(store, page)))),
        out);
  }

  /** Hands over each bill with a whole document of its own. */
  public void writeEach(Cursor<Bill> bills, BiConsumer<Bill, String> documents) {
    bills
        .pages(MeterReader.PAGE)
        .forEach(
            page -> {
              List<Map<String, Object>> fields = fields(Explanation.ofAll(store, page));
              for (int i = 0; i < page.size(); i++) {
                documents.accept(page.get(i), document(page.get(i), fields.get(i)));
              }
            });
  }

  private String document(Bill bill, Map<String, Object> fields) {
    StringWriter html = new StringWriter();
    template.write(
        "Water bill " + bill.accountId() + ", " + bill.period(), List.of(fields).iterator(), html);
    return html.toString();
  }

  private List<Map<String, Object>> fields(List<Explanation> page) {
    page.forEach(one -> check(one.bill()));
    Map<String, Account> today =
        Maps.uniqueIndex(
            new Accounts(store).getAll(Lists.transform(page, one -> one.bill().accountId())),
            Account::id);
    return page.stream()
        .map(
            one -> {
              Bill bill = one.bill();
              Optional<Instant> issued =
                  bill.number()
                      .flatMap(
                          number ->
                              issueTimes.computeIfAbsent(
                                  bill.run(), run -> ledger.run(run).map(Run::at)));
              return new InvoiceFields(
                      one,
                      today.getOrDefault(bill.accountId(), one.basis().account()),
                      issued,
                      replacedBy(bill))
                  .all();
            })
        .toList();
  }

  /** Returns the bill that a revision or a reversal takes the place of. */
  private Optional<Bill> replacedBy(Bill bill) {
    if (bill.revision() == 1) {
      return Optional.empty();
    }
    return ledger.revisions(bill.accountId(), bill.period()).stream()
        .filter(old -> old.total().isPresent() && old.revision() == bill.revision() - 1)
        .filter(old -> bill.run() == Bill.NOT_ISSUED || old.run() < bill.run())
        .reduce((earlier, later) -> later);
  }
}
