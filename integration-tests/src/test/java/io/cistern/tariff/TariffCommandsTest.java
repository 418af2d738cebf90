package io.cistern.tariff;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TariffCommandsTest {
  private static final String OWRS =
      """
      metadata: {effective_date: 7/1/2024, bill_frequency: Bi-Monthly}
      rate_structure:
        HOME: {commodity_charge: Tiered, tier_starts: [0, 11], tier_prices: [1, 2], bill: commodity_charge}
        SHOP: {a: b, b: a, bill: a}
      """;

  @TempDir Path folder;

  private Path write(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }

  @Test
  void addShowsTheTiersWarnsOfAFaultyClassAndKeepsPriceChanges() throws IOException {
    Cli cli = Cli.onNewStore();
    Outcome added = cli.run("tariff", "add", "town", write("a.owrs", OWRS)).ok();
    assertThat(added.out()).contains("0 to 10 at 1", "above 10 at 2");
    assertThat(added.err()).contains("61 days", "a -> b -> a", "Added town, effective 2024-07-01");
    cli.run("tariff", "add", "town", write("b.owrs", OWRS.replace("2024", "2025"))).ok();
    assertThat(cli.run("tariff", "add", "bad", write("c.owrs", OWRS + "  HOME: 1")).expect(1).err())
        .contains("c.owrs, line 5: the key 'HOME' repeats");
    assertThat(cli.run("tariff", "list", "--format", "csv").ok().csv())
        .map(row -> row.get("name") + " " + row.get("effective"))
        .containsExactly("town 2024-07-01", "town 2025-07-01");
    assertThat(
            cli.run("tariff", "show", "TOWN", "--on", "2025-06-30", "--format", "owrs").ok().out())
        .isEqualTo(OWRS);
  }

  @Test
  void quotesCasesWithoutAStore() throws IOException {
    write("a.owrs", OWRS);
    Path cases = write("cases.csv", "tariff,class,usage\na.owrs,SHOP,1\na.owrs,HOME,10.0625\n");
    assertThat(
            Cli.with().run("tariff", "quote", "--cases", cases, "--format", "csv").expect(3).csv())
        .satisfiesExactly(
            row -> assertThat(row.get("error")).contains("cycle"),
            row -> assertThat(row).containsEntry("amount", "10.125").containsEntry("error", ""));
  }
}
