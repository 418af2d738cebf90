package io.cistern.cli.office;

import com.google.common.primitives.Booleans;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Release;
import io.cistern.billing.office.Releases;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.PeriodOptions;
import io.cistern.usage.Hold;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "release", description = "Bill an account that is held, or all with one hold.")
public final class ReleaseCommand extends DecisionCommand {
  @Parameters(paramLabel = "ACCOUNT", arity = "0..1", description = "The account's id.")
  private @Nullable String account;

  @Option(
      names = "--code",
      paramLabel = "CODE",
      description = "Every account held with this reason_code.")
  private Hold.@Nullable Code code;

  @Mixin private PeriodOptions dates = new PeriodOptions();

  @Option(
      names = "--estimate",
      description = "Estimate from the same time last year, or the latest bills.")
  private boolean estimate;

  @Option(
      names = "--liters",
      paramLabel = "N",
      description = "Bill this usage for the whole period.")
  private @Nullable String liters;

  @Option(names = "--accept", description = "Bill what was measured.")
  private boolean accept;

  @Override
  protected ExitStatus run() {
    if (Booleans.countTrue(estimate, liters != null, accept) != 1) {
      throw wrongCall(
          "Cannot tell how to release: pass one of --estimate, --liters N and --accept");
    }
    Release.Way way =
        estimate ? Release.Way.ESTIMATE : accept ? Release.Way.ACCEPT : Release.Way.LITERS;
    if (account != null && code == null) {
      Optional<BigDecimal> given =
          Optional.ofNullable(liters).map(text -> decimal("--liters", text));
      BillingPeriod period = period(dates, account);
      list(
          office().release(account, period, way, given, signature()),
          account + " is released for " + period);
      return ExitStatus.DONE;
    } else if (account != null || code == null) {
      throw wrongCall("Cannot tell whom to release: name an account, or pass --code");
    }
    Releases.Outcome outcome = office().releaseAll(code, period(dates, ""), way, signature());
    outcome
        .run()
        .ifPresent(
            entry ->
                list(
                    entry,
                    "%d released for %s".formatted(entry.totals().accounts(), entry.period())));
    outcome.refused().forEach((id, why) -> say("Not released " + id + ": " + why));
    return outcome.refused().isEmpty() ? ExitStatus.DONE : ExitStatus.PARTIAL;
  }
}
