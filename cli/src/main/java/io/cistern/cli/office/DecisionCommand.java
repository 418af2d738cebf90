package io.cistern.cli.office;

import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Run;
import io.cistern.billing.Signature;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.BillingOffice;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.PeriodOptions;
import io.cistern.cli.frame.SignatureOptions;
import io.cistern.job.billing.BillFiles;
import io.cistern.output.RecordWriter;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that adds a decision to the ledger. */
abstract class DecisionCommand extends CisternCommand {
  @Mixin private SignatureOptions signing = new SignatureOptions();

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      description = "Where the Avro files go, as for bill.")
  private @Nullable String folder;

  final Signature signature() {
    return signing.signature();
  }

  final BillingOffice office() {
    if (folder != null && folder.isBlank()) {
      throw wrongCall("Cannot use an empty --out");
    }
    return new BillingOffice(store());
  }

  /** Returns the period with the dates of the options in which an account, or any, has a bill. */
  final BillingPeriod period(PeriodOptions dates, String accountId) {
    BillingPeriod named = dates.period(() -> ZoneOffset.UTC);
    return office().periodOf(accountId, named.from(), named.to(), optionalZone());
  }

  /** Parses a plain decimal. A comma might mark decimals or thousands, so it is refused. */
  final BigDecimal decimal(String option, String text) {
    if (!text.strip().matches("[-+]?\\d{1,20}(\\.\\d{1,20})?")) {
      throw wrongCall("Cannot use " + option + " " + text + ": write a plain number, like 1234.50");
    }
    return new BigDecimal(text.strip());
  }

  /** Lists what an entry made, and then does as {@link #announce}. */
  final void list(Run entry, String what) {
    try (RecordWriter records = records(Bill.COLUMNS)) {
      new Bills(store()).madeBy(entry).forEach(bill -> records.write(bill.values()));
    }
    announce(entry, what);
  }

  /** Says that an entry has been made, before anything can fail, and writes its Avro file. */
  final void announce(Run entry, String what) {
    say("Run %d: %s.".formatted(entry.number(), what));
    say(
        "Avro files: "
            + new BillFiles(store(), Optional.ofNullable(folder)).publish(entry.period()));
  }
}
