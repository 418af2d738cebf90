package io.cistern.cli.billing;

import com.google.common.base.Splitter;
import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.account.Accounts;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.PeriodOptions;
import io.cistern.cli.frame.Progress;
import io.cistern.container.Store;
import io.cistern.job.billing.BillingJob;
import io.cistern.table.TableReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs the billing job for a period and some or all accounts. */
abstract class RunCommand extends CisternCommand {

  @Mixin private PeriodOptions dates = new PeriodOptions();

  @Option(names = "--account", paramLabel = "ID", description = "Only this account. Repeatable.")
  private List<String> accounts = new ArrayList<>();

  @Option(
      names = "--accounts",
      paramLabel = "FILE",
      description = "Only the accounts in this table's account_id column.")
  private @Nullable Path accountsFile;

  @Option(
      names = "--where",
      paramLabel = "COLUMN=TEXT",
      description = "Only the accounts with this value, such as cycle=3.")
  private @Nullable String where;

  @Option(names = "--tariff", paramLabel = "NAME", description = "For accounts that name none.")
  private String tariff = "";

  @Option(names = "--class", paramLabel = "NAME", description = "For accounts that name none.")
  private String rateClass = "";

  @Option(
      names = "--current-terms",
      description = "Rebill with each account and tariff as they are now, not as first billed.")
  private boolean currentTerms;

  final BillRequest request() {
    BillRequest request =
        BillRequest.of(dates.period(this::zone))
            .withDefaults(tariff.strip(), rateClass.strip())
            .withCurrentTerms(currentTerms);
    if (accounts.isEmpty() && accountsFile == null && where == null) {
      return request;
    }
    List<String> chosen = new ArrayList<>(accounts);
    if (accountsFile != null) {
      TableReader.open(accountsFile, "account_id")
          .forEach(
              row -> {
                if (row.fault().isPresent()) {
                  throw new CisternException(
                      "Cannot read %s, line %s: %s"
                          .formatted(accountsFile, row.line(), row.fault().get()));
                }
                row.get("account_id").ifPresent(chosen::add);
              });
    }
    if (where != null) {
      List<String> sides = Splitter.on('=').limit(2).trimResults().splitToList(where);
      if (sides.size() != 2) {
        throw wrongCall("Cannot use --where " + where + ": write it like cycle=3");
      }
      chosen.addAll(new Accounts(store()).idsWhere(sides.get(0), sides.get(1)));
    }
    if (chosen.isEmpty()) {
      throw new NotFoundException("Cannot find any account among those chosen");
    }
    return request.forAccounts(chosen);
  }

  final BillRun runJob(BillRequest request) {
    Store store = store();
    try (Progress progress = progress("Billing " + request.period())) {
      return BillingJob.run(store, request, progress::setShare);
    }
  }
}
