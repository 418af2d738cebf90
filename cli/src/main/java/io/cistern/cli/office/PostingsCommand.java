package io.cistern.cli.office;

import io.cistern.Cursor;
import io.cistern.billing.Amounts;
import io.cistern.billing.ledger.Posting;
import io.cistern.billing.office.Postings;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.output.RecordWriter;
import java.math.BigDecimal;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "postings",
    description = "List what finance books: the signed change of each line.")
public final class PostingsCommand extends CisternCommand {
  @Option(names = "--run", paramLabel = "N", description = "Only this run's.")
  private @Nullable Long run;

  @Option(names = "--after-run", paramLabel = "N", description = "Only those of later runs.")
  private @Nullable Long after;

  private final SortedMap<String, BigDecimal> byLine = new TreeMap<>();
  private long count;

  @Override
  protected ExitStatus run() {
    if (run != null && after != null) {
      throw wrongCall("Cannot use both --run and --after-run");
    }
    Postings postings = new Postings(store());
    try (Cursor<Posting> chosen =
            run != null ? postings.of(run) : postings.after(after == null ? 0 : after);
        RecordWriter records = records(Posting.COLUMNS)) {
      chosen.forEach(
          posting -> {
            records.write(posting.values());
            byLine.merge(posting.line(), posting.amount(), BigDecimal::add);
            count++;
          });
    }
    say(
        "Control totals: %d postings, sum %s."
            .formatted(
                count,
                byLine.values().stream()
                    .reduce(Amounts.NO_MONEY, BigDecimal::add)
                    .toPlainString()));
    byLine.forEach((line, sum) -> say("  " + line + ": " + sum.toPlainString()));
    if (run == null) {
      say("These go up to run %d. Next time, pass --after-run %1$d.".formatted(postings.through()));
    }
    return ExitStatus.DONE;
  }
}
