package io.cistern.cli.office;

import io.cistern.billing.Run;
import io.cistern.billing.Totals;
import io.cistern.cli.frame.ExitStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "approve", description = "Issue exactly the bills of a draft.")
public final class ApproveCommand extends DecisionCommand {
  @Parameters(paramLabel = "RUN", description = "The draft's number, from bill --draft.")
  private long draft;

  @Override
  protected ExitStatus run() {
    Run entry = office().approve(draft, signature());
    Totals totals = entry.totals();
    announce(
        entry,
        "draft %d for %s is issued, with %d new, %d revised and %d held; total %s"
            .formatted(
                draft,
                entry.period(),
                totals.issued(),
                totals.revised(),
                totals.held(),
                totals.amount().toPlainString()));
    return ExitStatus.DONE;
  }
}
