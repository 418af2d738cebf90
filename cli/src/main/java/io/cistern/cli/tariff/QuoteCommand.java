package io.cistern.cli.tariff;

import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.formula.Rational;
import io.cistern.output.RecordWriter;
import io.cistern.tariff.Cases;
import io.cistern.tariff.Quote;
import io.cistern.tariff.Tariff;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cistern tariff quote}. */
@Command(name = "quote", description = "Price a usage, or a table of cases. Needs no store.")
final class QuoteCommand extends CisternCommand {
  @Option(
      names = "--cases",
      paramLabel = "FILE",
      description = "Rows of tariff (a path, relative to FILE), class, usage and attributes.")
  private @Nullable Path cases;

  @Parameters(arity = "0..1", paramLabel = "TARIFF", description = "An OWRS file, for one quote.")
  private @Nullable Path file;

  @Option(names = "--class", paramLabel = "CLASS", description = "Default: the file's first.")
  private @Nullable String rateClass;

  @Option(names = "--usage", paramLabel = "N", description = "In the tariff's own unit.")
  private @Nullable String usage;

  @Option(names = "--set", paramLabel = "NAME=VALUE", description = "An account's attribute.")
  private Map<String, String> attributes = new LinkedHashMap<>();

  @Override
  protected ExitStatus run() {
    if (cases != null
        && file == null
        && usage == null
        && rateClass == null
        && attributes.isEmpty()) {
      return quoteCases(cases);
    }
    if (cases != null || file == null || usage == null) {
      throw wrongCall("Cannot quote: pass either --cases FILE, or a tariff file with --usage");
    }
    Rational units =
        Rational.parse(usage).orElseThrow(() -> wrongCall("Cannot use --usage " + usage));
    Tariff tariff = Tariff.read(file);
    String chosen =
        rateClass != null ? rateClass : tariff.classes().stream().findFirst().orElse("");
    print(tariff.price(chosen, units, attributes));
    return ExitStatus.DONE;
  }

  private ExitStatus quoteCases(Path table) {
    long failed = 0;
    try (Cases rows = Cases.open(table)) {
      // A failure leaves the writer open, so that what was printed does not look complete.
      RecordWriter out = records(rows.columns());
      while (rows.hasNext()) {
        Cases.Priced row = rows.next();
        List<@Nullable Object> cells = new ArrayList<>();
        row.cells().forEach(cell -> cells.add(cell.isEmpty() ? null : cell));
        cells.add(row.amount().map(Rational::toDecimal).orElse(null));
        cells.add(row.error().orElse(null));
        out.write(cells);
        failed += row.error().isPresent() ? 1 : 0;
      }
      out.close();
    }
    if (failed > 0) {
      say("Rows that could not be priced: " + failed + ". The error column says why.");
    }
    return failed == 0 ? ExitStatus.DONE : ExitStatus.PARTIAL;
  }

  private void print(Quote quote) {
    try (RecordWriter out = records("line", "tier", "units", "price", "amount")) {
      for (Quote.Line line : quote.lines()) {
        out.row(line.name(), null, null, null, line.amount().toDecimal());
        for (Quote.Tier tier : line.tiers()) {
          out.row(
              null,
              tier.to().map(to -> tier.from() + " to " + to).orElse("above " + tier.from()),
              tier.units().toDecimal(),
              tier.price().toDecimal(),
              null);
        }
      }
      out.row("total", null, null, null, quote.amount().round(2, RoundingMode.HALF_UP));
    }
  }
}
