package io.cistern.billing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import io.cistern.Finding;
import io.cistern.NotFoundException;
import io.cistern.account.AccountRow;
import io.cistern.account.Accounts;
import io.cistern.billing.ledger.BillCodec;
import io.cistern.billing.ledger.BillTable;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.ledger.Posting;
import io.cistern.billing.office.BillingOffice;
import io.cistern.billing.office.Erased;
import io.cistern.billing.office.Erasure;
import io.cistern.billing.office.Postings;
import io.cistern.billing.office.Removals;
import io.cistern.billing.run.BillCheck;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.Schema;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.store.MemoryStores;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** All that is personal about A has the word "secret" in it. */
class ErasureTest {
  private static final Signature CLERK = new Signature("clerk", "on request");

  private final MemoryStorage storage = new MemoryStorage();
  private final Utility town = new Utility(MemoryStores.on(storage));
  private final Erasure erasure = new Erasure(town.store);

  @BeforeEach
  void twoHouses() {
    town.tariff("home", "2000-01-01", "rebate: 0", "bill: 10*usage_ccf-rebate");
    town.account(
        "A",
        "a",
        "tariff=home;rebate=5;billing_name=Ann secret;billing_address=1 secret Road;billing_email=a@secret.example;phone=secret 1");
    town.account("A-2", "b", "billing_name=Bob;phone=Bob's phone");
    town.steady("a", "2026-05-01", "2026-08-01", Duration.ofHours(1), 10);
    town.steady("b", "2026-05-01", "2026-08-01", Duration.ofHours(1), 20);
  }

  @Test
  void noCellKeepsThePersonAndEveryAmountStays() {
    new Accounts(town.store).idsWhere("phone", "x");
    town.run("2026-05");
    town.account(
        "A",
        "a",
        "tariff=home;billing_name=Ann secret-married;phone=secret 2;rebate=5;nickname=secret");
    town.store.containers().dropColumn(Accounts.CONTAINER, "nickname");
    new Accounts(town.store)
        .putRows(
            List.of(
                AccountRow.parse(
                    Map.of(
                        "account_id",
                        "A",
                        "valid_from",
                        "2026-06-16",
                        "phone",
                        "secret 3",
                        "rebate",
                        "7"))),
            List.of("account_id", "phone", "rebate"));
    Bill june = town.bills("2026-06").get(0);
    assertThat(Utility.brief(june)).isEqualTo("A billed 7200 L 66.00");
    BillingOffice office = new BillingOffice(town.store);
    office.adjust("A", june.period(), BigDecimal.ONE, "", CLERK);
    office.discard(draft("2026-07"), CLERK);
    long open = draft("2026-07");
    town.run("2026-09");
    // A killed run leaves rows in a period that the ledger has never heard of.
    new BillTable(town.store).putAll(List.of(inPeriod(june, Utility.month("2020-01"))), "killed");
    Instant before = town.store.now();
    List<Posting> postings = new Postings(town.store).after(0).toList();
    assertThat(storedText()).contains("Ann secret", "secret 2", "secret 3");

    Erased erased = erasure.erase("A", CLERK);

    assertThat(storedText()).doesNotContain("secret").contains("Bob", "Bob's phone");
    assertThat(erased.erased()).containsExactly("phone");
    assertThat(erased.kept()).containsExactly("rebate");
    assertThat(
            new Accounts(town.store)
                .asOf(before)
                .get("A")
                .orElseThrow()
                .on(LocalDate.parse("2026-06-15"))
                .attributes())
        .isEqualTo(Map.of("rebate", "5"));
    assertThat(new Accounts(town.store).idsWhere("phone", "Bob's phone")).containsExactly("A-2");
    assertThat(new Postings(town.store).after(0).toList()).isEqualTo(postings);
    assertThat(town.run(BillRequest.of(june.period()).withCurrentTerms(true)).committed())
        .isEmpty();
    office.approve(open, CLERK);
    List<Finding> findings = new ArrayList<>();
    BillCheck.check(town.store, findings::add);
    assertThat(findings).isEmpty();
    assertThat(new Bills(town.store).run(erased.entry()).orElseThrow().decision())
        .isEqualTo(
            new Decision(Decision.Kind.ERASE, new Signature("clerk", "Account A: on request")));
  }

  @Test
  void aRemovedAccountIsErasedToo() {
    town.run("2026-05");
    new Removals(town.store).removeAccount("A");
    erasure.erase("A", CLERK);
    assertThat(storedText()).doesNotContain("secret");
    assertThat(new Accounts(town.store).get("A")).isEmpty();
  }

  @Test
  void versionsThatOnlyAwaitCompactionAreErasedToo() {
    town.store.containers().setVersions(Accounts.CONTAINER, 1);
    Schema names =
        Schema.keyed(
            Column.of("account_id", ColumnType.STRING),
            Column.of("billing_name", ColumnType.STRING));
    for (int i = 0; i < 6; i++) {
      town.store.collection(Accounts.CONTAINER).put(names.row("A", "secret " + i));
      town.store.now();
    }
    erasure.erase("A", CLERK);
    assertThat(storedText()).doesNotContain("secret");
  }

  @Test
  void aBillOfTheFirstFormatIsErasedAndKeepsItsAmounts() throws IOException {
    BillingPeriod june = Utility.month("2026-06");
    byte[] released =
        HexFormat.of()
            .parseHex(
                Resources.readLines(Resources.getResource("golden/bills-1.hex"), ISO_8859_1)
                    .get(0));
    Bill bill = BillCodec.decode("A", june, released);
    BillTable table = new BillTable(town.store);
    table.create();
    table.putAll(List.of(bill), "old");
    town.store
        .collection(Bills.CONTAINER)
        .update(
            BillTable.key(june, "A", "old"), row -> row.map(old -> old.with("detail", released)));
    assertThat(storedText()).contains("a@example.org");
    erasure.erase("A", CLERK);
    assertThat(storedText()).doesNotContain("a@example.org");
    Bill erased = table.allOf("A").get(0);
    assertThat(erased.values()).isEqualTo(bill.values());
    assertThat(erased.basis().withAccount(bill.basis().account())).isEqualTo(bill.basis());
  }

  @Test
  void aRefusalChangesNothing() {
    town.run("2026-05");
    town.store
        .collection(Bills.CONTAINER)
        .update(
            Key.of(
                Utility.month("2026-05").key(),
                "A",
                town.store
                    .collection(Bills.CONTAINER)
                    .scan(KeyRange.ALL)
                    .first()
                    .orElseThrow()
                    .require("run", String.class)),
            row -> row.map(old -> old.with("detail", new byte[] {99})));
    String before = storedText();
    assertThatThrownBy(() -> erasure.erase("A", CLERK))
        .hasMessageContaining("the bill of A for 2026-05");
    assertThatThrownBy(() -> erasure.erase("nobody", CLERK)).isInstanceOf(NotFoundException.class);
    assertThat(storedText()).isEqualTo(before);
  }

  private long draft(String month) {
    return town.run(
            BillRequest.of(Utility.month(month))
                .withDecision(new Decision(Decision.Kind.DRAFT, CLERK)))
        .committed()
        .orElseThrow()
        .number();
  }

  private static Bill inPeriod(Bill bill, BillingPeriod period) {
    return BillCodec.decode(bill.accountId(), period, BillCodec.encode(bill));
  }

  /** Returns every key and value that a scan as of any time can show. */
  private String storedText() {
    StringBuilder text = new StringBuilder();
    for (long asOf = Long.MAX_VALUE; asOf >= 0; ) {
      long newest = -1;
      CellQuery cells = CellQuery.LATEST.withVersions(Integer.MAX_VALUE).withAsOf(asOf);
      for (StoredRow row :
          storage.scan("collections", RowScan.of(List.of(RowRange.ALL), cells)).toList()) {
        text.append(new String(row.key(), ISO_8859_1));
        for (Cell cell : row.cells()) {
          text.append(new String(cell.value(), ISO_8859_1));
          newest = Math.max(newest, cell.timestamp());
        }
      }
      asOf = newest - 1;
    }
    return text.toString();
  }
}
