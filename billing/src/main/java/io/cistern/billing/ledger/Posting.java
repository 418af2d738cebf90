package io.cistern.billing.ledger;

import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/**
 * A signed change of one line of one account's bill, which finance books once.
 *
 * @param billNumber that of the revision or reversal which made the change
 */
public record Posting(
    long run,
    String billNumber,
    String accountId,
    BillingPeriod period,
    String rateClass,
    String line,
    BigDecimal amount) {
  /** The line that makes the rounded lines add up to the total. */
  public static final String ROUNDING = "rounding";

  /** The names of {@link #values}. */
  public static final List<String> COLUMNS =
      List.of(
          "run",
          "bill_number",
          "account_id",
          "class",
          "line",
          "amount",
          "period_start",
          "period_end");

  private record Line(String rateClass, String name) {}

  public List<Object> values() {
    return List.of(
        run,
        billNumber,
        accountId,
        rateClass,
        line,
        amount,
        period.from().toString(),
        period.to().toString());
  }

  /** Returns the postings of the chosen entries for one account and period, oldest first. */
  public static List<Posting> of(BillHistory history, LongPredicate entries) {
    List<Posting> postings = new ArrayList<>();
    List<Bill> revisions = history.revisions();
    for (int i = 0; i < revisions.size(); i++) {
      Bill bill = revisions.get(i);
      if (entries.test(bill.run())) {
        Map<Line, BigDecimal> changes = linesOf(bill);
        if (i > 0) {
          linesOf(revisions.get(i - 1))
              .forEach((line, amount) -> changes.merge(line, amount.negate(), BigDecimal::add));
        }
        changes.values().removeIf(amount -> amount.signum() == 0);
        changes.forEach(
            (line, amount) ->
                postings.add(
                    new Posting(
                        bill.run(),
                        bill.number().orElseThrow(),
                        bill.accountId(),
                        bill.period(),
                        line.rateClass,
                        line.name,
                        amount)));
      }
    }
    return postings;
  }

  private static Map<Line, BigDecimal> linesOf(Bill bill) {
    Map<Line, BigDecimal> lines = new LinkedHashMap<>();
    if (bill.status() != Bill.Status.CANCELLED) {
      Basis basis = bill.basis();
      String rateClass = basis.account().rateClass();
      basis.charges().forEach((name, amount) -> lines.put(new Line(rateClass, name), amount));
      lines.merge(
          new Line(rateClass, ROUNDING),
          basis.rounding(bill.total().orElseThrow()),
          BigDecimal::add);
    }
    return lines;
  }
}
