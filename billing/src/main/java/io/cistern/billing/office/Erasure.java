package io.cistern.billing.office;

import com.google.common.collect.Iterables;
import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.UnavailableException;
import io.cistern.account.Account;
import io.cistern.account.PersonalDetails;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Decision;
import io.cistern.billing.Run;
import io.cistern.billing.Signature;
import io.cistern.billing.ledger.BillTable;
import io.cistern.billing.price.Price;
import io.cistern.billing.price.TariffBook;
import io.cistern.container.Store;
import io.cistern.ingest.ImportLog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes a person's details from all that the store has ever held, and keeps the amounts. */
public final class Erasure {
  private static final int MAX_FILES = 10;

  private final Store store;

  public Erasure(Store store) {
    this.store = store;
  }

  /**
   * Erases an account's name, address and e-mail, and the attributes that its tariffs do not ask
   * for. It cannot be undone. If it is cut off, call it again.
   *
   * @throws io.cistern.CisternException if the account is unknown, or a bill would then price
   *     differently; nothing has changed then
   */
  public Erased erase(String accountId, Signature signature) {
    Signature signed = signature.about("Account " + accountId);
    BillTable table = new BillTable(store);
    List<Account> versions = PersonalDetails.versionsOf(store, accountId);
    List<Basis> billed = table.allOf(accountId).stream().map(Bill::basis).toList();
    if (versions.isEmpty() && billed.isEmpty()) {
      throw new NotFoundException("Cannot find the account " + accountId);
    }
    PricedAttributes priced = new PricedAttributes(store);
    versions.forEach(account -> priced.add(account, Optional.empty()));
    billed.forEach(basis -> priced.add(basis.account(), Optional.of(basis.termsAsOf())));
    PersonalDetails details = new PersonalDetails(priced::includes);

    TariffBook book = new TariffBook(store);
    Runnable accountRows = details.prepareErasure(store, accountId);
    Runnable billRows = table.prepareRewrite(accountId, bill -> erased(bill, details, book));
    // The account goes first, so that a run that starts meanwhile has nothing to copy.
    accountRows.run();
    billRows.run();
    Run entry =
        new BillingOffice(store)
            .record(Decision.Kind.ERASE, BillingPeriod.dayOf(store.timeOfDay()), signed);

    Map<Boolean, List<String>> attributes =
        Stream.concat(versions.stream(), billed.stream().map(Basis::account))
            .flatMap(
                account ->
                    Stream.concat(
                        account.attributes().keySet().stream(),
                        account.earlier().stream().map(Account.Earlier::column)))
            .filter(column -> !Account.COLUMNS.contains(column))
            .distinct()
            .sorted()
            .collect(Collectors.partitioningBy(details::covers));
    return new Erased(
        entry.number(),
        versions.size(),
        billed.size(),
        attributes.getOrDefault(true, List.of()),
        attributes.getOrDefault(false, List.of()),
        elsewhere());
  }

  private static Bill erased(Bill bill, PersonalDetails details, TariffBook book) {
    Basis before = bill.basis();
    Basis after = before.withAccount(details.erasedFrom(before.account()));
    if (after.account().equals(before.account())) {
      return bill;
    }
    if (!charges(book, before, bill).equals(charges(book, after, bill))) {
      throw new CisternException(
          "Cannot erase %s: its bill for %s would no longer price as it did"
              .formatted(bill.accountId(), bill.period()));
    }
    return bill.withBasis(after);
  }

  /** A bill that cannot be priced again even now is no reason to keep a person's details. */
  private static Optional<List<Basis.Part>> charges(TariffBook book, Basis basis, Bill bill) {
    try {
      return Optional.of(Price.again(book, basis, bill.period()).parts());
    } catch (UnavailableException e) {
      throw e;
    } catch (CisternException e) {
      return Optional.empty();
    }
  }

  private List<String> elsewhere() {
    List<String> files =
        new ImportLog(store)
            .list().stream()
                .filter(ImportLog::holdsRecords)
                .map(row -> String.valueOf(row.get("file")))
                .distinct()
                .toList();
    String named =
        files.isEmpty()
            ? ""
            : ". Accounts and meters came from "
                + String.join(", ", Iterables.limit(files, MAX_FILES))
                + (files.size() > MAX_FILES
                    ? " and " + (files.size() - MAX_FILES) + " more that imports lists"
                    : "");
    return List.of(
        "Invoices, explanations, lists and exports that were saved or sent. The Avro bills files hold only the account's id.",
        "The accounts files and their .rejects.csv files; importing one again brings the details back"
            + named
            + ".",
        "Backups and HBase snapshots made until now; restoring one brings the details back.",
        "HBase's own files and logs, which a RAW scan shows, until the table 'collections' is flushed and major-compacted.",
        "Reasons and annotations that staff wrote, which stay as they are.",
        "The bills of a run that was under way just now: if there was one, erase again when it has ended.");
  }
}
