package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.NotFoundException;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.ImportReverts;
import io.cistern.billing.office.RevertedImport;
import io.cistern.billing.presentation.Explanation;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.container.SeriesLoader;
import io.cistern.ingest.ImportLog;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.readings.Importer;
import io.cistern.table.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A uses 10 L an hour and B 20, at 1 for each 100 L. */
class ImportRevertsTest {
  private static final Signature CLERK = new Signature("clerk", "wrong sensor");

  private final Utility town = new Utility();
  private final ImportReverts reverts = new ImportReverts(town.store);
  private final ImportLog log = new ImportLog(town.store);

  @TempDir Path folder;

  @BeforeEach
  void twoHouses() {
    town.account("A", "a");
    town.account("B", "b");
    town.steady("a", "2026-05-01", "2026-07-01", Duration.ofHours(1), 10);
    town.steady("b", "2026-05-01", "2026-07-01", Duration.ofHours(1), 20);
  }

  @Test
  void listsTheBillsThatItTouchesAndTheNextRunMendsThem() throws IOException {
    town.run("2026-05");
    String wrong = importHours("a", 20);
    Bill overcharged = town.bills("2026-06").get(0);
    assertThat(Utility.brief(overcharged)).isEqualTo("A billed 7440 L 74.40");

    RevertedImport reverted = reverts.revert(wrong, CLERK);
    assertThat(reverted.taken()).isEqualTo(24);
    assertThat(reverted.bills())
        .extracting(bill -> bill.accountId() + " " + bill.period())
        .containsExactly("A 2026-06");
    assertThat(reverted.notes()).isEmpty();
    assertThat(Explanation.of(town.store, overcharged).readingsAgree()).isTrue();
    assertThat(town.briefs("2026-06")).contains("A billed 7200 L 72.00 r2 -2.40");

    assertThat(reverts.revert(wrong, CLERK).notes())
        .singleElement()
        .asString()
        .contains("reverted before");
    assertThat(new Bills(town.store).entriesAfter(0))
        .filteredOn(entry -> entry.decision().kind() == Decision.Kind.REVERT_IMPORT)
        .extracting(entry -> entry.decision().signature())
        .containsExactly(new Signature("clerk", "Import " + wrong + ": wrong sensor"));

    importHours("a", 20);
    assertThat(town.briefs("2026-06")).contains("A billed 7440 L 74.40 r3 +2.40");
  }

  @Test
  void namesTheDraftsAndTheLaterImportsThatRestOnIt() throws IOException {
    String wrong = importHours("a", 20);
    town.run(
        BillRequest.of(Utility.month("2026-06"))
            .withDecision(new Decision(Decision.Kind.DRAFT, CLERK)));
    String again = importHours("a", 20);
    assertThat(String.join(" ", reverts.revert(wrong, CLERK).notes()))
        .contains("The draft 1 ", again);
  }

  @Test
  void refusesWhatItCannotKnowAndChangesNothing() {
    Schema released =
        Schema.keyed(
            Column.of("import_id", ColumnType.STRING), Column.of("started", ColumnType.TIMESTAMP));
    town.store
        .putCollection(ContainerInfo.collection(ImportLog.CONTAINER, released))
        .put(released.row("old", Instant.EPOCH));
    assertThatThrownBy(() -> reverts.revert("old", CLERK)).hasMessageContaining("release 0.1.0");
    log.beginRecords("people", "accounts.csv", "", "csv");
    assertThatThrownBy(() -> reverts.revert("people", CLERK)).hasMessageContaining("not readings");
    assertThatThrownBy(() -> reverts.revert("none", CLERK)).isInstanceOf(NotFoundException.class);
    assertThat(new Bills(town.store).entriesAfter(0)).isEmpty();
  }

  /** Imports the hours of 10 June, and returns the import's id. */
  private String importHours(String sensor, int liters) throws IOException {
    StringBuilder csv = new StringBuilder("sensor,time,liters\n");
    for (int hour = 0; hour < 24; hour++) {
      csv.append("%s,2026-06-10T%02d:00:00Z,%d\n".formatted(sensor, hour, liters));
    }
    SeriesLoader loader = town.store.newLoader(false);
    Importer.run(
        Input.of(Files.writeString(folder.resolve("day.csv"), csv)),
        ImportOptions.builder().build(),
        town.store,
        loader,
        rejection -> {});
    return loader.id();
  }
}
