package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Cursor;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.ledger.RunIndex;
import io.cistern.billing.ledger.RunLog;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A run costs the same however many came before it. */
class ManyRunsTest {
  private final AtomicLong rowsRead = new AtomicLong();
  private final Storage counting =
      new ForwardingStorage(new MemoryStorage()) {
        @Override
        public Cursor<StoredRow> scan(String table, RowScan scan) {
          return super.scan(table, scan)
              .map(
                  row -> {
                    rowsRead.incrementAndGet();
                    return row;
                  });
        }
      };
  private final Utility town = new Utility(new StorageStore(counting, MemoryStores.NO_WAITING));

  @Test
  void runReadsNoMoreAfterTenYearsOfRunsThanAfterTwo() {
    List<String> ids = List.of("A", "B", "C", "D");
    for (String id : ids) {
      town.account(id, id);
      town.meters(id + " kind=register");
      town.monthly(
          id, "2015-01-01", IntStream.range(0, 123).mapToDouble(month -> 1000.0 * month).toArray());
    }
    Map<Integer, Long> costs = new HashMap<>();
    for (int month = 0; month < 121; month++) {
      BillRequest request =
          BillRequest.of(
              BillingPeriod.month(YearMonth.of(2015, 1).plusMonths(month), Utility.ZONE));
      rowsRead.set(0);
      ids.forEach(
          id ->
              assertThat(town.briefs(request.forAccounts(List.of(id))))
                  .containsExactly(id + " billed 1000 L 10.00"));
      costs.put(month, rowsRead.get());
    }
    assertThat(costs.get(120)).isLessThanOrEqualTo(costs.get(24));
    Bills bills = new Bills(town.store);
    assertThat(bills.periods()).hasSize(121);
    assertThat(bills.ofAccount("C")).hasSize(121);
    assertThat(bills.runsOf(Utility.month("2016-01")))
        .extracting(Run::number)
        .containsExactly(49L, 50L, 51L, 52L);
    assertThat(new Bills(town.store, 50).of(Utility.month("2016-01")).toList()).hasSize(2);
    assertThat(new Bills(town.store, 50).periods()).hasSize(13);
  }

  @Test
  void indexThatOutlivedItsRunsIsIgnored() {
    town.account("A", "m");
    for (int liters = 1; liters < 20; liters++) {
      town.read("m", "2026-06-10", liters);
      town.run("2026-06");
    }
    assertThat(town.store.containers().find(RunIndex.CONTAINER)).isPresent();
    List.of(Bills.CONTAINER, RunLog.CONTAINER).forEach(town.store.containers()::drop);
    assertThat(town.run("2026-06").committed().orElseThrow().number()).isOne();
    assertThat(new Bills(town.store).ofAccount("A")).hasSize(1);
  }
}
