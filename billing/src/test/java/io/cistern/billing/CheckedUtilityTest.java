package io.cistern.billing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Finding;
import io.cistern.account.AccountFiles;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.BillingOffice;
import io.cistern.billing.presentation.Explanation;
import io.cistern.billing.run.BillCheck;
import io.cistern.column.Nanos;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.records.RecordImporter;
import io.cistern.table.Input;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** Tests after which every bill must verify, and be explained to the same total. */
abstract class CheckedUtilityTest {
  static final BillingPeriod JUNE = Utility.month("2026-06");
  static final Signature CLERK = new Signature("clerk", "checked on site");

  final Utility town = new Utility();
  final BillingOffice office = new BillingOffice(town.store);

  @AfterEach
  void everyBillIsPricedAgainAlike() {
    List<Finding> findings = new ArrayList<>();
    BillCheck.check(town.store, findings::add);
    assertThat(findings).isEmpty();
    Bills ledger = new Bills(town.store);
    for (BillingPeriod period : ledger.periods()) {
      for (Bill bill : ledger.revisions(period).toList()) {
        Explanation explanation = Explanation.of(town.store, bill);
        assertThat(explanation.recalculatedTotal()).isEqualTo(bill.total());
        assertThat(explanation.text()).doesNotContain("DIFFERENT");
      }
    }
  }

  /** Imports lines of CSV, and returns the causes for which rows were rejected. */
  List<String> load(RecordImporter<?> importer, String... lines) {
    List<String> causes = new ArrayList<>();
    importer.run(
        Input.of("test.csv", (String.join("\n", lines) + "\n").getBytes(UTF_8)),
        ImportOptions.builder().build(),
        Optional.of(town.store),
        rejection -> causes.add(rejection.toString()));
    return causes;
  }

  void accounts(String... lines) {
    assertThat(load(AccountFiles.ACCOUNTS, lines)).isEmpty();
  }

  /** Gives a sensor the same litres every day of some months, in four readings a day. */
  void flow(String sensor, String from, String to, double perDay) {
    List<LocalDate> days = LocalDate.parse(from).datesUntil(LocalDate.parse(to)).toList();
    long[] times =
        days.stream()
            .flatMapToLong(
                day ->
                    IntStream.of(0, 6, 12, 18)
                        .mapToLong(
                            hour -> Nanos.of(day.atTime(hour, 0).atZone(Utility.ZONE).toInstant())))
            .toArray();
    town.write(sensor, times, Arrays.stream(times).mapToDouble(time -> perDay / 4).toArray());
  }

  Bill standing(String account, BillingPeriod period) {
    return new Bills(town.store).find(account, period).orElseThrow();
  }

  List<String> withCurrentTerms(String month) {
    return town.briefs(BillRequest.of(Utility.month(month)).withCurrentTerms(true));
  }
}
