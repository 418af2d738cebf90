package io.cistern.billing.run;

import io.cistern.Cursor;
import io.cistern.billing.Amounts;
import io.cistern.billing.Bill;
import io.cistern.billing.calculation.BillTerms;
import io.cistern.billing.calculation.Calculation;
import io.cistern.billing.ledger.BillTable;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.usage.MeterReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The work of a decision, which is done in the calling thread and committed as any run is. */
public final class LocalTasks {
  private LocalTasks() {}

  /**
   * Returns tasks that write the bills which a function makes of the ledger as the run sees it. The
   * function runs again if another entry comes between.
   */
  public static Tasks writing(Store store, Function<Bills, Cursor<Bill>> change) {
    return plan -> {
      String token = plan.newRowToken();
      List<TaskReport> reports = new ArrayList<>();
      // All are made before any is written, so that a refusal leaves nothing.
      for (List<Bill> page :
          change.apply(new Bills(store, plan.lastRun())).pages(MeterReader.PAGE).toList()) {
        TaskReport report = TaskReport.empty(token, true);
        page.forEach(
            bill -> report.outcomes().add(new TaskReport.Outcome(bill, true, Amounts.NO_MONEY)));
        new BillTable(store).putAll(page, token);
        reports.add(report);
      }
      return kept(reports);
    };
  }

  /** Returns tasks that bill the run's accounts on changed terms, and keep the wanted results. */
  public static Tasks billing(
      Store store, UnaryOperator<BillTerms> change, Predicate<Calculation> wanted) {
    return plan -> {
      try (BillTask task = new BillTask(store, plan)) {
        return kept(
            plan.pages(store, "", "").map(page -> task.bill(page, change, wanted)).toList());
      }
    };
  }

  private static Tasks.Reports kept(List<TaskReport> reports) {
    return new Tasks.Reports() {
      @Override
      public Cursor<byte[]> open() {
        return Cursor.of(reports).map(TaskReport::toBytes);
      }

      @Override
      public void close() {}
    };
  }
}
