package io.cistern.cli.frame;

import io.cistern.CisternException;
import io.cistern.billing.BillingPeriod;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that name a billing period. Use it as a picocli mixin. */
public final class PeriodOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--period", paramLabel = "MONTH", description = "A month, such as 2016-07.")
  private @Nullable String month;

  @Option(names = "--from", paramLabel = "DATE", description = "The period's first day.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "DATE", description = "The first day after the period.")
  private @Nullable String to;

  public boolean isGiven() {
    return month != null || from != null || to != null;
  }

  /** Returns the period, or ends the command as a wrong call. The zone is asked for last. */
  public BillingPeriod period(Supplier<ZoneId> zone) {
    try {
      if (month != null && from == null && to == null) {
        YearMonth parsed = YearMonth.parse(month.strip());
        return BillingPeriod.month(parsed, zone.get());
      }
      if (month == null && from != null && to != null) {
        return new BillingPeriod(
            LocalDate.parse(from.strip()), LocalDate.parse(to.strip()), zone.get());
      }
    } catch (DateTimeParseException e) {
      throw wrongCall(
          "Cannot read '%s' as a %s"
              .formatted(
                  e.getParsedString(),
                  month == null
                      ? "date: write it like 2016-07-01"
                      : "month: write it like 2016-07"));
    } catch (CisternException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
    throw wrongCall(
        "Cannot tell the period: pass either --period, such as --period 2016-07, or --from and --to");
  }

  /**
   * Returns the billed periods that the options mean, in whatever zone: those with just these dates
   * or else those that start between them, and all of them if no option is given.
   */
  public List<BillingPeriod> among(List<BillingPeriod> billed) {
    if (!isGiven()) {
      return billed;
    }
    BillingPeriod dates = period(() -> ZoneOffset.UTC);
    List<BillingPeriod> inside =
        billed.stream()
            .filter(one -> !one.from().isBefore(dates.from()) && one.from().isBefore(dates.to()))
            .toList();
    List<BillingPeriod> exact =
        inside.stream()
            .filter(one -> one.from().equals(dates.from()) && one.to().equals(dates.to()))
            .toList();
    return exact.isEmpty() ? inside : exact;
  }

  private ParameterException wrongCall(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
