package io.cistern.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import io.cistern.billing.Run;
import io.cistern.billing.ledger.Bills;
import io.cistern.column.Batch;
import io.cistern.container.SeriesChunk;
import io.cistern.container.SeriesRead;
import io.cistern.container.Store;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One month of a town: its files and commands, and what a store must hold once they have run. */
record Month(Town town, TownFiles files) {
  /** Writes the files of the nth month from January 2026 on, with hourly readings. */
  static Month write(Path folder, int index, int meters) throws IOException {
    YearMonth month = YearMonth.of(2026, 1).plusMonths(index);
    Town town =
        Town.of(meters, month.lengthOfMonth(), 24)
            .startingOn(month.atDay(1), ZoneOffset.UTC)
            .withSeed(index);
    TownFiles files = new TownFiles(folder.resolve(month.toString()));
    files.write(town, TownFiles.Sort.METER);
    return new Month(town, files);
  }

  void addAccounts(Cli cli) {
    cli.run("accounts", "import", files.accounts()).ok();
    cli.run("tariff", "add", TownFiles.TARIFF_NAME, files.tariff()).ok();
  }

  Object[] importing() {
    return new Object[] {"import", files.readings()};
  }

  Object[] billing() {
    return new Object[] {
      "bill", "--period", YearMonth.from(town.firstDay()), "--zone=UTC", "--format=csv"
    };
  }

  /** Imports and bills with nothing in the way, and returns the bills. */
  String undisturbed(Cli cli) {
    cli.run(importing()).ok();
    Outcome bills = cli.run(billing()).ok();
    assertThat(bills.csv()).hasSize(town.meters());
    return bills.out();
  }

  /** Returns how many readings there are, having checked that the store has each exactly once. */
  long assertStored(Store store) {
    List<SeriesRead> reads =
        IntStream.range(0, town.meters())
            .mapToObj(meter -> SeriesRead.of("READING_" + Town.sensorId(meter), town.range()))
            .toList();
    List<SeriesChunk> chunks = store.read(reads).toList();
    assertThat(chunks).hasSize(town.meters());
    for (SeriesChunk chunk : chunks) {
      assertThat(words(chunk.readings()))
          .as(Town.sensorId(chunk.index()))
          .isEqualTo(words(town.readings(chunk.index())));
    }
    for (int meter = 0; meter < town.meters(); meter += 17) {
      assertThat(store.timeSeries(reads.get(meter).container()).history(town.range().from()))
          .hasSize(1);
    }
    return (long) town.meters() * town.slots();
  }

  /** Checks that the month was billed by one whole run, if at all, and returns whether it was. */
  boolean assertWholeOrAbsent(Store store) {
    Bills bills = new Bills(store);
    List<Run> runs =
        bills.runs().stream().filter(run -> run.period().range().equals(town.range())).toList();
    assertThat(runs).hasSizeLessThan(2);
    runs.forEach(run -> assertThat(bills.revisions(run.period()).toList()).hasSize(town.meters()));
    return !runs.isEmpty();
  }

  private static long[] words(Batch batch) {
    return Longs.concat(
        Arrays.copyOf(batch.times(), batch.size()),
        Arrays.copyOf(batch.find("liters").words(), batch.size()),
        Arrays.copyOf(batch.find("psi").words(), batch.size()));
  }
}
