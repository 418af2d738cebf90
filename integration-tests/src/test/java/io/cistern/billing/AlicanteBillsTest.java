package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.cistern.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Real register reads, imported and billed through the command line on HBase and HDFS. */
class AlicanteBillsTest {
  private static final String ZONE = "--zone=Europe/Madrid";

  @Test
  void allBillsEqualTheExpectedOnesAndARepeatChangesNothing() throws IOException {
    String data = System.getProperty("cistern.realData", "");
    assumeFalse(data.isBlank(), "cistern.realData does not name the folder of real files");
    Path folder = Path.of(data, "water", "alicante");
    Cli cli = Cli.onNewStore();
    Object[] importing = {
      "import", folder + "/readings.csv", "--sensor-column=user key", "--time-column=datetime", ZONE
    };
    cli.run(importing).ok();
    cli.run("accounts", "import", folder + "/accounts.csv").ok();
    cli.run("meters", "import", folder + "/meters.csv").ok();
    cli.run("tariff", "add", "alicante", folder + "/tariff.owrs").ok();
    List<String> expected = Files.readAllLines(folder.resolve("expected-bills.csv"));

    List<String> billed = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      String month = YearMonth.of(2016, 3).plusMonths(i).toString();
      for (Map<String, String> bill :
          cli.run("bill", "--period", month, ZONE, "--format=csv").ok().csv()) {
        assertThat(bill).containsEntry("status", "billed").containsEntry("revision", "1");
        billed.add(
            String.join(",", month, bill.get("account_id"), bill.get("liters"), bill.get("total")));
      }
    }

    assertThat(billed).hasSize(132).isEqualTo(expected.subList(1, expected.size()));
    String before = cli.run("bills", "--revisions", "--format=csv").ok().out();
    cli.run(importing).ok();
    assertThat(cli.run("bill", "--period=2016-10", ZONE).ok().err())
        .contains("Nothing has changed");
    assertThat(cli.run("bills", "--revisions", "--format=csv").ok().out())
        .isEqualTo(before)
        .hasLineCount(133);
  }
}
