package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A billing office's month, by command, on HBase. A uses 10 L an hour, and B 20. */
class OfficeCommandsTest {
  private static final String JUNE = "--period=2026-06";
  private static final String CSV = "--format=csv";
  private static final String WHY = "--reason=as agreed";

  @TempDir Path folder;

  @Test
  void aMonthIsDraftedApprovedReleasedAdjustedCancelledAndPosted() throws IOException {
    Cli cli = Cli.onNewStore();
    String out = "--out=" + folder.toUri();
    cli.run(
            "tariff",
            "add",
            "home",
            file(
                "home.owrs",
                """
        metadata: {effective_date: 2026-01-01, bill_frequency: monthly, bill_unit: kilolitre}
        rate_structure:
          HOME: {fixed: 10, water: 2*usage_ccf, bill: fixed+water}
        """))
        .ok();
    cli.run(
            "accounts",
            "import",
            file(
                "accounts.csv",
                "account_id,sensor_ids,tariff,class\nA,a,home,HOME\nB,b,home,HOME\n"))
        .ok();
    cli.run(
            "import",
            "--zone=UTC",
            file("readings.csv", "sensor,time,liters\n" + hours("a", 61, 10) + hours("b", 35, 20)))
        .ok();

    List<Map<String, String>> draft =
        cli.run("bill", JUNE, "--zone=UTC", "--draft", CSV).expect(3).csv();
    assertThat(pick(draft, "run", "account_id", "status", "total"))
        .containsExactly("1 B held ", "1 A billed 24.40");
    assertThat(cli.run("bills", CSV).ok().csv()).isEmpty();
    assertThat(pick(cli.run("bills", "--run=1", CSV).ok().csv(), "account_id"))
        .containsExactly("A", "B");

    cli.run("approve", "1", "--by=manager", out).ok();
    assertThat(folder.resolve("2026-06-01_2026-07-01/run-000002.avro")).isNotEmptyFile();
    assertThat(
            pick(
                cli.run("month-end", JUNE, "--zone=UTC", CSV).expect(3).csv(),
                "account_id",
                "days"))
        .containsExactly("B 30");
    assertThat(cli.run("release", "B", JUNE, "--estimate", out).expect(1).err())
        .contains("without a reason");
    assertThat(
            pick(
                cli.run("release", "B", JUNE, "--estimate", WHY, CSV, out).ok().csv(),
                "liters",
                "total",
                "bill_number"))
        .containsExactly("14400 38.80 3-B-20260601");
    cli.run("adjust", "A", JUNE, "--amount", "-4,40", WHY, out).expect(2);
    cli.run("adjust", "A", JUNE, "--amount", "-4.40", WHY, out).ok();
    cli.run("cancel", "--account=B", JUNE, WHY, out).ok();

    Outcome postings = cli.run("postings", "--after-run=2", CSV).ok();
    assertThat(pick(postings.csv(), "run", "account_id", "line", "amount"))
        .containsExactly(
            "3 B fixed 10.00",
            "3 B water 28.80",
            "4 A credit -4.40",
            "5 B fixed -10.00",
            "5 B water -28.80");
    assertThat(postings.err()).contains("5 postings, sum -4.40", "--after-run 5");
    assertThat(pick(cli.run("bills", CSV).ok().csv(), "account_id", "standing_total"))
        .containsExactly("A 20.00");
    List<Map<String, String>> ledger = cli.run("ledger", CSV).ok().csv();
    assertThat(pick(ledger, "kind"))
        .containsExactly("draft", "approve", "release", "adjust", "cancel");
    assertThat(ledger.get(1)).containsAllEntriesOf(Map.of("by", "manager", "of_run", "1"));
    cli.run("verify", "--bills=" + folder.toUri()).ok();
  }

  /** Returns a sensor's rows for some days from 1 May. */
  @Test
  void datedAccountsTheCalendarAndRolesReachTheBillAndTheBalance() throws IOException {
    Cli cli = Cli.onNewStore();
    String owrs =
        """
        metadata: {bill_frequency: monthly, bill_unit: kilolitre}
        rate_structure:
          HOME:
            price: {depends_on: season, values: {Winter: 1, Summer: 3}}
            bill: price*usage_ccf - discount
        """;
    String accounts =
        """
        account_id,sensor_ids,tariff,class,district,discount,valid_from
        A,a,home,HOME,North,0,
        A,a,home,HOME,North,6,2026-06-16
        S,s,,,North,,
        """;
    cli.run("tariff", "add", "home", file("home.owrs", owrs)).ok();
    cli.run("accounts", "import", file("accounts.csv", accounts)).ok();
    cli.run("meters", "import", file("meters.csv", "sensor_id,role\ns,supply\n")).ok();
    cli.run("calendar", "import", file("calendar.csv", "month,season\nJune,Summer\n")).ok();
    cli.run(
            "import",
            "--zone=UTC",
            file("readings.csv", "sensor,time,liters\n" + hours("a", 61, 10) + hours("s", 61, 15)))
        .ok();
    assertThat(pick(cli.run("calendar", "list", CSV).ok().csv(), "month", "season"))
        .containsExactly("06 Summer");
    cli.run("balance", JUNE, "--zone=UTC", "--per=district").expect(3);

    assertThat(
            pick(
                cli.run("bill", JUNE, "--zone=UTC", "--out=" + folder.toUri(), CSV).ok().csv(),
                "account_id",
                "total"))
        .containsExactly("A 18.60");
    assertThat(
            pick(
                cli.run("balance", JUNE, "--zone=UTC", "--per=district", CSV).ok().csv(),
                "district",
                "supplied_liters",
                "billed_liters",
                "lost_liters"))
        .containsExactly("North 10800 7200 3600");
  }

  private static String hours(String sensor, int days, int liters) {
    return IntStream.range(0, 24 * days)
        .mapToObj(
            hour ->
                sensor
                    + ","
                    + Instant.parse("2026-05-01T00:00:00Z").plusSeconds(3600L * hour)
                    + ","
                    + liters
                    + "\n")
        .collect(Collectors.joining());
  }

  private static List<String> pick(List<Map<String, String>> rows, String... columns) {
    return Lists.transform(
        rows, row -> Stream.of(columns).map(row::get).collect(Collectors.joining(" ")));
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
