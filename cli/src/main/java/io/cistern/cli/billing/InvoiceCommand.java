package io.cistern.cli.billing;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.presentation.Invoice;
import io.cistern.billing.presentation.InvoiceTemplate;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.PeriodOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "invoice", description = "Write printable HTML invoices.")
public final class InvoiceCommand extends CisternCommand {
  private static final int MAX_NAME = 150;
  private static final PercentEscaper FILE_NAMES = new PercentEscaper("-_", false);

  @Parameters(paramLabel = "ACCOUNT", description = "None means all the accounts of the period.")
  private List<String> accounts = new ArrayList<>();

  @Option(names = "--account", paramLabel = "ID", description = "The same as ACCOUNT.")
  private List<String> moreAccounts = new ArrayList<>();

  @Mixin private PeriodOptions dates = new PeriodOptions();

  @Option(names = "--revision", paramLabel = "N", description = "An earlier revision.")
  private @Nullable Integer revision;

  @Option(
      names = "--out",
      paramLabel = "PATH",
      description =
          "A folder for a file each, or one file ending in .html. Default: standard output.")
  private @Nullable Path target;

  @Option(
      names = "--run",
      paramLabel = "N",
      description = "What one run or decision made, with its reversals.")
  private @Nullable Long run;

  @Option(
      names = "--template",
      paramLabel = "FILE",
      description = "A Mustache template, in place of the store's.")
  private @Nullable Path template;

  private long written;
  private long held;

  @Override
  protected Set<String> ownFormats() {
    return Set.of("html");
  }

  @Override
  protected ExitStatus run() throws IOException {
    if (formatName().filter(name -> !name.equals("html")).isPresent()) {
      throw wrongCall("Cannot write invoices as " + formatName().get() + ": they are html");
    }
    Invoice invoice =
        new Invoice(
            store(),
            template == null ? InvoiceTemplate.of(store()) : InvoiceTemplateGroup.read(template));
    try (Cursor<Bill> all = withoutHolds(bills())) {
      Path path = target;
      if (path == null) {
        invoice.writeAll(all, out());
      } else if (Ascii.toLowerCase(path.toString()).endsWith(".html")) {
        try (Writer file = Files.newBufferedWriter(path)) {
          invoice.writeAll(all, file);
        }
      } else {
        Files.createDirectories(path);
        invoice.writeEach(all, (bill, html) -> save(path.resolve(fileName(bill)), html));
      }
    }
    if (target != null) {
      say("Wrote " + written + (written == 1 ? " invoice to " : " invoices to ") + target + ".");
    }
    if (held > 0) {
      say("No invoice for " + held + " held; bills --held says why.");
    }
    return held > 0 ? ExitStatus.PARTIAL : ExitStatus.DONE;
  }

  private Cursor<Bill> bills() {
    List<String> ids = ImmutableList.copyOf(Iterables.concat(accounts, moreAccounts));
    if (ids.isEmpty() && revision != null) {
      throw wrongCall("Cannot use --revision without an account");
    }
    Bills bills = new Bills(store());
    if (run != null) {
      if (revision != null || dates.isGiven()) {
        throw wrongCall("Cannot use --run with a period or a revision");
      }
      return Invoice.billsOf(bills, run)
          .filter(bill -> ids.isEmpty() || ids.contains(bill.accountId()));
    }
    if (!ids.isEmpty()) {
      List<Bill> found =
          ids.stream()
              .distinct()
              .map(
                  id ->
                      reversalOf(bills, id)
                          .orElseGet(
                              () -> standing(bills, BillChoice.find(bills, id, dates, revision))))
              .toList();
      if (found.size() == 1) {
        Invoice.check(found.get(0));
      }
      return Cursor.of(found);
    }
    List<BillingPeriod> periods = dates.among(bills.periods());
    if (periods.isEmpty()) {
      throw new NotFoundException(
          "Cannot find any bills" + (dates.isGiven() ? " in that period" : ""));
    }
    return Cursor.of(
            dates.isGiven() ? periods : periods.subList(periods.size() - 1, periods.size()))
        .flatMap(bills::of)
        .map(bill -> standing(bills, bill));
  }

  /**
   * Returns the reversal that is an account's last word in the periods, if it has no bill there.
   */
  private Optional<Bill> reversalOf(Bills bills, String id) {
    List<BillingPeriod> periods = dates.among(bills.periods());
    return revision != null || bills.last(id, periods).isPresent()
        ? Optional.empty()
        : periods.stream()
            .flatMap(period -> bills.revisions(id, period).stream())
            .reduce((earlier, later) -> later);
  }

  /** A hold does not take back the bill that the customer has. */
  private static Bill standing(Bills bills, Bill latest) {
    return bills.standing(latest).orElse(latest);
  }

  private Cursor<Bill> withoutHolds(Cursor<Bill> bills) {
    return bills.filter(
        bill -> {
          held += bill.isHeld() ? 1 : 0;
          written += bill.isHeld() ? 0 : 1;
          return !bill.isHeld();
        });
  }

  private static void save(Path file, String html) {
    try {
      Files.writeString(file, html);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An id may hold any character, and be longer than a file's name can. */
  private static String fileName(Bill bill) {
    String name = FILE_NAMES.escape(bill.accountId());
    if (name.length() > MAX_NAME) {
      name = name.substring(0, MAX_NAME) + "~" + Hashing.murmur3_128().hashUnencodedChars(name);
    }
    return name + "_" + bill.period().from() + "_r" + bill.revision() + ".html";
  }
}
