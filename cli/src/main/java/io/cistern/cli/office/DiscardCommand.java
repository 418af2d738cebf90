package io.cistern.cli.office;

import io.cistern.billing.Run;
import io.cistern.billing.office.BillingOffice;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.SignatureOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "discard", description = "Drop a draft.")
public final class DiscardCommand extends CisternCommand {
  @Parameters(paramLabel = "RUN", description = "The draft's number, from bill --draft.")
  private long draft;

  @Mixin private SignatureOptions signing = new SignatureOptions();

  @Override
  protected ExitStatus run() {
    Run entry = new BillingOffice(store()).discard(draft, signing.signature());
    say("Run %d: draft %d for %s is discarded.".formatted(entry.number(), draft, entry.period()));
    return ExitStatus.DONE;
  }
}
