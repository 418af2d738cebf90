package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An analyst's month, through the command line and the MapReduce job. */
class BillingCommandsTest {
  private static final String JUNE = "--period=2026-06";
  private static final String ZONE = "--zone=America/Los_Angeles";
  private static final String CSV = "--format=csv";
  private static final String TARIFF =
      """
      metadata: {effective_date: 2026-01-01, bill_frequency: monthly, bill_unit: kilolitre}
      rate_structure:
        HOME: {fixed: %d, water: 2*usage_ccf, bill: fixed+water}
      """;

  @TempDir Path folder;

  @Test
  void billsRevisesPublishesExplainsAndInvoices() throws IOException {
    Cli cli = Cli.onNewStore();
    cli.run("tariff", "add", "home", file("home.owrs", TARIFF.formatted(10))).ok();
    cli.run(
            "accounts",
            "import",
            file("accounts.csv", "account_id,sensor_ids,cycle\nA,a,1\n../B,b,2\nC,c,2\n"))
        .ok();
    String header = "sensor,time,liters\n";
    cli.run(
            "import",
            ZONE,
            file(
                "1.csv",
                header
                    + "a,2026-06-10 08:00,1000\nb,2026-06-10 08:00,2000\nx,2026-06-10 08:00,7\n"))
        .ok();
    Path avro = folder.resolve("avro");
    List<Object> bill =
        List.of("bill", JUNE, ZONE, CSV, "--tariff=home", "--class=HOME", "--out=" + avro.toUri());

    assertThat(totals(run(cli, bill, "--dry-run", "--where=cycle=1").ok()))
        .containsExactly("A 12.00");
    Outcome first = run(cli, bill, "-Dcistern.job.parallelism=3").expect(3);
    assertThat(totals(first)).containsExactly("../B 14.00", "A 12.00", "C ");
    assertThat(first.err())
        .contains(
            "3007 metered = 3000 billed + 0 held + 7 unbilled",
            "Held C: Sensor c: unknown sensor",
            "sensor x has no account");

    cli.run("import", ZONE, file("2.csv", header + "a,2026-06-20 08:00,500\n")).ok();
    Path firstFile = avro.resolve("2026-06-01_2026-07-01/run-000001.avro");
    List<String> published = records(firstFile);
    Files.delete(firstFile);
    assertThat(run(cli, bill, "--accounts", file("ids.csv", "account_id\nA\n")).ok().csv().get(0))
        .containsAllEntriesOf(Map.of("total", "13.00", "revision", "2", "adjustment", "1.00"));
    assertThat(records(firstFile))
        .isEqualTo(published)
        .containsExactly("../B 1 14.00", "A 1 12.00", "C 0 null");
    assertThat(records(firstFile.resolveSibling("run-000002.avro"))).containsExactly("A 2 13.00");

    assertThat(totals(cli.run("bills", JUNE, CSV).ok()))
        .containsExactly("../B 14.00", "A 13.00", "C ");
    assertThat(cli.run("bills", "--runs", CSV).ok().csv())
        .extracting(row -> row.get("revised"))
        .containsExactly("0", "1");
    assertThat(cli.run("explain", "A", "--revision=1").ok().out())
        .contains("Measured: 1000 L", "same total: 12.00");
    assertThat(cli.run("explain", "A", "--readings", CSV).ok().csv()).hasSize(2);
    assertThat(cli.run("invoice", "C").expect(1).err()).contains("it is held");
    cli.run("invoice", JUNE, "--out", folder.resolve("invoices")).expect(3);
    assertThat(folder.resolve("invoices").toFile().list())
        .containsExactlyInAnyOrder("%2E%2E%2FB_2026-06-01_r1.html", "A_2026-06-01_r2.html");
    assertThat(
            cli.run(
                    "what-if",
                    file("new.owrs", TARIFF.formatted(11)),
                    JUNE,
                    ZONE,
                    CSV,
                    "--account=A",
                    "--by-account")
                .ok()
                .csv()
                .get(0))
        .containsAllEntriesOf(Map.of("current", "13.00", "proposed", "14.00", "change", "1.00"));
    assertThat(run(cli, bill, "--account=Z").expect(1).err()).contains("Cannot find the account Z");
  }

  @Test
  void theAvroFileOfAnotherStoreIsNeitherTakenForItsOwnNorReplaced() throws IOException {
    Path avro = folder.resolve("avro");
    List<Object> bill =
        List.of("bill", JUNE, ZONE, "--tariff=home", "--class=HOME", "--out=" + avro.toUri());
    Path first = avro.resolve("2026-06-01_2026-07-01/run-000001.avro");
    run(storeWithAccount("A"), bill).expect(3);
    Cli other = storeWithAccount("B");

    assertThat(run(other, bill).expect(1).err()).contains("run-000001.avro is another store's");
    assertThat(other.run("verify", "--bills=" + avro.toUri()).expect(3).out())
        .contains("Avro file");
    assertThat(records(first)).containsExactly("A 0 null");

    Files.delete(first);
    run(other, bill).expect(3);
    assertThat(records(first)).containsExactly("B 0 null");
  }

  private Cli storeWithAccount(String id) throws IOException {
    Cli cli = Cli.onNewStore();
    cli.run("accounts", "import", file("one.csv", "account_id,sensor_ids\n" + id + ",a\n")).ok();
    return cli;
  }

  @ParameterizedTest
  @CsvSource({
    "--period=2026-06,Cannot tell the time zone",
    "--zone=UTC,Cannot tell the period",
    "--zone=UTC --period=June,write it like 2016-07",
    "--zone=UTC --period=2026-06 --from=2026-06-01,either --period",
    "--zone=UTC --from=2026-06-01 --to=2026-06-01,its end is excluded"
  })
  void unclearPeriodIsRefusedAsWrongCall(String options, String advice) {
    Cli cli = Cli.with("--data", folder.resolve("unused").toString());
    assertThat(
            run(cli, List.of("bill"), Splitter.on(' ').splitToList(options).toArray())
                .expect(2)
                .err())
        .contains(advice);
  }

  private static Outcome run(Cli cli, List<Object> command, Object... more) {
    return cli.run(Stream.concat(command.stream(), Stream.of(more)).toArray());
  }

  private static List<String> totals(Outcome listed) {
    return listed.csv().stream()
        .map(row -> row.get("account_id") + " " + row.get("total"))
        .toList();
  }

  private static List<String> records(Path file) throws IOException {
    List<String> records = new ArrayList<>();
    try (DataFileReader<GenericRecord> reader =
        new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
      for (GenericRecord bill : reader) {
        BigDecimal total =
            bill.get("total") instanceof ByteBuffer cents
                ? new Conversions.DecimalConversion()
                    .fromBytes(cents, null, LogicalTypes.decimal(38, 2))
                : null;
        records.add(bill.get("account_id") + " " + bill.get("revision") + " " + total);
      }
    }
    return records;
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
