package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reverting, invoicing and erasing by command, on HBase. */
class CorrectionCommandsTest {
  private static final String JUNE = "--period=2026-06";
  private static final String CSV = "--format=csv";
  private static final String UTC = "--zone=UTC";

  @TempDir Path folder;

  @Test
  void aWrongImportIsRevertedAndAPersonIsErased() throws IOException {
    Cli cli = Cli.onNewStore();
    String out = "--out=" + folder.resolve("bills").toUri();
    cli.run(
            "tariff",
            "add",
            "home",
            file(
                "home.owrs",
                "metadata: {bill_unit: kilolitre}\nrate_structure:\n  HOME: {bill: 2*usage_ccf}\n"))
        .ok();
    cli.run(
            "accounts",
            "import",
            file(
                "accounts.csv",
                "account_id,billing_name,sensor_ids,tariff,class,phone\nA,Ann Secret,a,home,HOME,Secret 1\nB,Bob,,home,HOME,\n"))
        .ok();
    cli.run("meters", "import", file("meters.csv", "sensor_id,kind\na,register\nspare,register\n"))
        .ok();
    cli.run("accounts", "remove", "B").ok();
    cli.run("meters", "remove", "spare").ok();
    assertThat(cli.run("meters", "list", CSV).ok().csv())
        .extracting(row -> row.get("sensor_id"))
        .containsExactly("a");
    cli.run(
            "import",
            UTC,
            file(
                "right.csv",
                "sensor,time,liters\na,2026-06-01T00:00,1000\na,2026-07-01T00:00,6000\n"))
        .ok();
    cli.run(
            "import",
            UTC,
            file(
                "wrong.csv",
                "sensor,time,liters\na,2026-06-20T00:00,7000\na,2026-07-01T00:00,9000\n"))
        .ok();
    assertThat(cli.run("bill", JUNE, UTC, CSV, out).ok().csv().get(0))
        .containsEntry("total", "16.00");

    List<Map<String, String>> imports = cli.run("imports", CSV).ok().csv();
    assertThat(cli.run("imports", "revert", imports.get(0).get("import_id")).expect(1).err())
        .contains("not readings");
    assertThat(cli.run("imports", "revert", imports.get(3).get("import_id"), CSV).ok().csv())
        .extracting(row -> row.get("bill_number"))
        .containsExactly("1-A-20260601");
    assertThat(cli.run("bill", JUNE, UTC, CSV, out).ok().csv().get(0))
        .containsEntry("total", "10.00");

    cli.run(
            "invoice-template",
            "set",
            file("own.html", "{{#invoices}}{{name}} {{number}} {{total}}{{/invoices}}"))
        .ok();
    assertThat(cli.run("invoice", "A").ok().out()).isEqualTo("Ann Secret 3-A-20260601 10.00");

    assertThat(cli.run("accounts", "erase", "A").expect(2).err()).contains("--yes");
    assertThat(cli.run("accounts", "list", CSV).ok().out())
        .contains("Ann Secret")
        .doesNotContain("Bob");
    assertThat(cli.run("accounts", "erase", "A", "--yes").ok().err())
        .contains("accounts.csv", "Backups");
    assertThat(cli.run("accounts", "list", CSV).ok().out()).doesNotContain("Secret");
    assertThat(cli.run("explain", "A", "--revision=1").ok().out())
        .contains("same litres", "same total: 16.00")
        .doesNotContain("Secret");

    cli.run("cancel", "--account=A", JUNE, "--reason=moved", out).ok();
    assertThat(cli.run("invoice", "A").ok().out()).isEqualTo(" 5-A-20260601 -10.00");
    cli.run("verify", "--bills=" + folder.resolve("bills").toUri()).ok();
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
