package io.cistern.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import io.cistern.testing.Tripwire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("yarn")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class YarnRetryTest {
  @Test
  void aTaskThatFailsAfterWritingItsBillsRunsAgainAndBillsNobodyTwice(@TempDir Path folder)
      throws Exception {
    List<String> expected = SmallTown.expectedBills(folder.resolve("town"));
    String namespace = SharedCluster.newNamespace();
    SmallTown.load(SharedCluster.get().cli(namespace), folder.resolve("town"));
    TableName collections = TableName.valueOf(namespace, "collections");
    Tripwire.install(SharedCluster.hbase().getAdmin(), collections);
    Path conf = Files.createDirectory(folder.resolve("conf"));
    Files.copy(
        SharedCluster.confFolder().resolve("hbase-site.xml"), conf.resolve("hbase-site.xml"));
    try (Store store = SharedCluster.open(namespace)) {
      StockYarn.shared().writeClientSite(conf);
      Future<?> failure =
          Tripwire.arm(
              collections,
              Tripwire.Event.ROW_STORED,
              SmallTown.METERS / 2,
              server -> {
                throw new IOException("a planted failure");
              });
      Cli onYarn =
          Cli.with(
              "--conf=" + conf,
              "--namespace=" + namespace,
              "-Dcistern.job.jar=" + StockYarn.jobJar(),
              "-Dcistern.job.parallelism=1",
              "-Dmapreduce.map.maxattempts=2");
      Outcome run = Outcome.of(onYarn.process(SmallTown.BILL.toArray()));
      assertThat(SmallTown.bills(run)).isEqualTo(expected);
      assertThat(failure).isDone();
      assertThat(run.err()).contains("Failed map tasks=1");
      Bills bills = new Bills(store);
      assertThat(bills.runs()).hasSize(1);
      assertThat(bills.revisions(bills.periods().get(0)).toList()).hasSize(SmallTown.METERS);
    }
  }
}
