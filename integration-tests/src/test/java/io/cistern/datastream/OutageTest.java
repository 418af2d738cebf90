package io.cistern.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.series.SeriesTable;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutageTest {
  @TempDir Path folder;

  @Test
  void anAnnotatedMeterThatHBaseCannotServeFailsTheRunAndHoldsNobody() throws IOException {
    try (Store store = SharedCluster.newStore();
        Admin admin = store.unwrap(HBaseStorage.class).connection().getAdmin()) {
      Cli cli = Cli.on(store);
      StringBuilder readings = new StringBuilder("sensor,timestamp,liters\n");
      for (int day = 1; day <= 30; day++) {
        readings.append("m1,2020-06-%02dT00:00:00Z,10\n".formatted(day));
      }
      cli.run("import", file(readings.toString())).ok();
      cli.run("tariff", "add", "flat", file("rate_structure: {HOME: {bill: 7.5}}")).ok();
      cli.run("accounts", "import", file("account_id,sensor_ids,tariff,class\nA,m1,flat,HOME\n"))
          .ok();
      cli.run(
              "annotation",
              "put",
              file("{id: a, datastreams: ['READING_m1#liters'], evaluate: v * 2}"))
          .ok();
      TableName series = store.unwrap(HBaseStorage.class).tableName(SeriesTable.NAME);

      admin.disableTable(series);
      Outcome failed = bill(cli);
      admin.enableTable(series);

      assertThat(failed.expect(1).err())
          .contains("the datastream READING_m1#liters", "it is disabled");
      assertThat(bill(cli).ok().csv())
          .singleElement()
          .satisfies(
              bill ->
                  assertThat(bill)
                      .containsEntry("status", "billed")
                      .containsEntry("revision", "1"));
    }
  }

  private static Outcome bill(Cli cli) {
    return cli.run("bill", "--period", "2020-06", "--zone", "UTC", "--format", "csv");
  }

  private Path file(String content) throws IOException {
    return Files.writeString(folder.resolve("input.txt"), content);
  }
}
