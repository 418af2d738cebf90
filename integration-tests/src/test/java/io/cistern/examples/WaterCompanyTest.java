package io.cistern.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.TimeRange;
import io.cistern.container.RowCollection;
import io.cistern.container.Store;
import io.cistern.examples.WaterCompany.AccountRecord;
import io.cistern.examples.WaterCompany.SensorReading;
import io.cistern.testing.Cli;
import io.cistern.testing.SharedCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaterCompanyTest {
  @TempDir Path folder;

  @Test
  void theProgramBillsWhatItWroteAndItsClassesReadWhatCommandsImport() throws IOException {
    try (Store store = SharedCluster.newStore()) {
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      WaterCompany.run(store, new PrintStream(printed, true, UTF_8));

      // March 2026 has 743 hours in Madrid; 10.00 + 1.50 x 22.29 is 43.435.
      assertThat(printed.toString(UTF_8).lines())
          .containsExactly(
              "A-1001  Mill Lane Bakery  14860 L  32.29",
              "A-1002  Harbour Laundry  22290 L  43.44");

      Cli cli = Cli.on(store);
      cli.run(
              "accounts",
              "import",
              file("account_id,billing_name,sensor_ids,meter_size\nA-7,Tannery,m7 m8,20mm\n"))
          .ok();
      cli.run("import", file("sensor,time,liters,psi\nm7,2026-03-01T00:00:00Z,1.5,61.2\n")).ok();

      RowCollection<AccountRecord> accounts = store.collection("ACCOUNTS", AccountRecord.class);
      AccountRecord account = accounts.get("A-7").orElseThrow();
      assertThat(account.billingName).isEqualTo("Tannery");
      assertThat(account.sensorIds).containsExactly("m7", "m8");
      accounts.put(account);
      assertThat(store.collection("ACCOUNTS").get("A-7").orElseThrow().get("meter_size"))
          .isEqualTo("20mm");
      SensorReading reading =
          store
              .timeSeries("READING_m7", SensorReading.class)
              .scan(TimeRange.ALL)
              .first()
              .orElseThrow();
      assertThat(reading.timestamp).isEqualTo(Instant.parse("2026-03-01T00:00:00Z"));
      assertThat(List.of(reading.liters, reading.psi)).containsExactly(1.5, 61.2);
    }
  }

  private String file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "input", ".csv"), text).toString();
  }
}
