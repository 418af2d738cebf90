package io.cistern.cli.demo;

import com.google.errorprone.annotations.FormatMethod;
import io.cistern.analysis.Leak;
import io.cistern.analysis.LeakFinder;
import io.cistern.analysis.LeakRule;
import io.cistern.analysis.Survey;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.formula.Rational;
import io.cistern.town.DemoTown;
import java.util.List;
import java.util.Locale;

/** Sets what happened in the demo town beside what its bills and the leak finder made of it. */
final class DemoStories {
  static final BillingPeriod PERIOD = BillingPeriod.month(DemoTown.MONTH, DemoTown.ZONE);
  private static final String INDENT = "\n          ";

  private DemoStories() {}

  static String tell(Store store) {
    Bills bills = new Bills(store);
    List<Leak> leaks;
    Survey survey = new Survey(PERIOD.range(), PERIOD.zone(), store.now());
    try (LeakFinder finder =
        new LeakFinder(store, survey, LeakRule.of(store.settings()), why -> {})) {
      leaks = finder.ofAllSensors().toList();
    }
    StringBuilder text =
        new StringBuilder("\nWhat happened in the town, and what Cistern made of it:\n");
    for (DemoTown.Story story : DemoTown.STORIES) {
      text.append("  ").append(story.accountId()).append("  ").append(story.what());
      bills
          .find(story.accountId(), PERIOD)
          .ifPresent(bill -> text.append(INDENT).append(outcome(bill)));
      leaks.stream()
          .filter(leak -> leak.accountId().equals(story.accountId()))
          .forEach(leak -> text.append(" ").append(outcome(leak)));
      text.append('\n');
    }
    return text.toString();
  }

  private static String outcome(Bill bill) {
    if (bill.isHeld()) {
      return "Held until somebody looks at it, not billed as zero.";
    }
    Basis basis = bill.basis();
    StringBuilder text = new StringBuilder();
    text.append(format("Billed %s for %,.0f L", bill.total().orElseThrow(), bill.liters()));
    if (bill.estimatedLiters().signum() > 0) {
      text.append(format(", of which %,.0f L are estimated", bill.estimatedLiters()));
    }
    List<String> reads =
        basis.uses().stream()
            .filter(use -> !use.boundaries().isEmpty())
            .map(
                use ->
                    format(
                        "%s from %,.0f to %,.0f",
                        use.source().meter().sensorId(),
                        use.boundaries().get(0).value(),
                        use.boundaries().get(1).value()))
            .toList();
    if (!reads.isEmpty()) {
      text.append(": ").append(String.join(" and ", reads));
    }
    basis.parts().stream()
        .filter(part -> !part.factor().equals(Rational.ONE))
        .forEach(part -> text.append(format(", prorated for %s days", part.days())));
    return text.append('.').toString();
  }

  private static String outcome(Leak leak) {
    return format("Found a leak of %.0f L an hour.", leak.litersPerHour());
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
