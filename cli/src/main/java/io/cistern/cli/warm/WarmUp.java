package io.cistern.cli.warm;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.account.Accounts;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.presentation.BillAvro;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Store;
import io.cistern.datastream.Datastreams;
import io.cistern.hbase.Cistern;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.job.billing.BillingJob;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import org.slf4j.LoggerFactory;

/**
 * Has the JVM compile the code of a bill run while nobody is waiting, by dry runs of the store's
 * latest whole month. That also compiles the store's side, and fills its cache. It writes nothing.
 */
final class WarmUp {
  /** After this many, a run is about as quick as it gets. */
  private static final int RUNS = 8;

  /** A store that is too large for that many still gets no more than this. */
  private static final Duration MOST_TIME = Duration.ofSeconds(20);

  private final DataFolder folder;
  private final Stopwatch spent = Stopwatch.createUnstarted();
  private int runs;

  WarmUp(DataFolder folder) {
    this.folder = folder;
  }

  boolean isDone() {
    return runs >= RUNS || spent.elapsed().compareTo(MOST_TIME) > 0;
  }

  /**
   * Makes one dry run, and returns false if the store has nothing to make one of.
   *
   * @param wanted asked often. The run is given up once it says no
   */
  boolean runOnce(BooleanSupplier wanted) {
    spent.start();
    try (Store store = Cistern.builder().data(folder.path()).open()) {
      Optional<BillingPeriod> month =
          isSelfContained(store) ? latestMonth(store) : Optional.empty();
      if (month.isPresent()) {
        bill(store, month.get(), wanted);
      }
      return month.isPresent();
    } catch (CancellationException e) {
      return true;
    } catch (CisternException | IOException e) {
      LoggerFactory.getLogger(WarmUp.class).debug("Cannot warm up", e);
      return false;
    } finally {
      spent.stop();
    }
  }

  private void bill(Store store, BillingPeriod period, BooleanSupplier wanted) throws IOException {
    DoubleConsumer check =
        share -> {
          if (isDone() || !wanted.getAsBoolean()) {
            throw new CancellationException();
          }
        };
    try (BillRun run = BillingJob.run(store, BillRequest.of(period).withDryRun(true), check);
        RecordWriter list = RecordWriter.open(Format.CSV, Bill.COLUMNS, Writer.nullWriter())) {
      run.bills().forEach(bill -> list.write(bill.values()));
      BillAvro.write(run.bills(), OutputStream.nullOutputStream());
    }
    runs++;
  }

  /** A datastream may read another database, which is never asked unless a user asks. */
  private static boolean isSelfContained(Store store) {
    return store.containers().find(Accounts.CONTAINER).isPresent()
        && store.containers().find(Datastreams.CONTAINER).isEmpty();
  }

  /** Goes by the first sensor, in the zone of the last run. */
  private static Optional<BillingPeriod> latestMonth(Store store) {
    ZoneId zone =
        new Bills(store)
            .lastRuns(1).stream()
                .map(run -> run.period().zone())
                .findFirst()
                .orElse(ZoneOffset.UTC);
    YearMonth ended = YearMonth.from(store.timeOfDay().atZone(zone)).minusMonths(1);
    return store
        .containers()
        .list(store.sensors().prefix())
        .filter(container -> container.kind() == ContainerInfo.Kind.TIME_SERIES)
        .first()
        .flatMap(
            sensor -> store.timeSeries(sensor.name()).scan(TimeRange.ALL, Order.DESCENDING).first())
        .map(last -> (Instant) Objects.requireNonNull(last.get(0)))
        // A few readings past a month's end do not make the next the month to bill.
        .map(time -> Comparators.min(ended, YearMonth.from(time.atZone(zone).minusWeeks(1))))
        .map(month -> BillingPeriod.month(month, zone));
  }
}
