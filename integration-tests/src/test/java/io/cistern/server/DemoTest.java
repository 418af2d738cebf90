package io.cistern.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.Store;
import io.cistern.testing.Cli;
import io.cistern.testing.SharedCluster;
import io.cistern.town.Town;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @Test
  void showsEachStoryBeingHandledAndEndsWithTheConsole() {
    assertThat(DemoStore.get().firstOutput)
        .containsPattern("A-1003  Leak.*\\s+Billed .* leak of 4\\d L an hour")
        .containsPattern("A-1005  Rollover.*\\s+Billed .* 20,985 L: m5 from 97,765 to 18,750")
        .containsPattern("A-1007  Exchange.*\\s+Billed .* m7 from .* and m7b from 0 ")
        .containsPattern("A-1009  Move.*\\s+Billed .* prorated for 15 days")
        .containsPattern("A-1013  Move.*\\s+Billed .* prorated for 15 days")
        .containsPattern("A-1011  Dead meter.*\\s+Held")
        .containsPattern("A-1002 +estimated")
        // 11.50 + 10 x 1.20 + 0.222 x 1.85 + 10.222 x 0.65
        .containsPattern("A-1001 +billed +10222 +0 +30.56")
        .containsPattern("console.*\\s+cistern serve .*\\s*$");
  }

  @Test
  void aSecondRunShowsTheSameAndBillsNobodyAgain() {
    assertThat(DemoStore.get().secondOutput).isEqualTo(DemoStore.get().firstOutput);
    assertThat(DemoStore.get().runsAfterBoth).isEqualTo(1);
  }

  @Test
  void refusesAStoreThatHoldsOtherData() {
    try (Store real = SharedCluster.newStore()) {
      real.write(List.of(Town.write(0, Town.of(1, 1, 1).readings(0))));

      assertThat(Cli.on(real).run("demo").expect(1).err()).contains("holds other data");
      assertThat(real.containers().list("").toList()).hasSize(1);
    }
  }

  @Test
  void generateKeepsFilesThatExistUnlessToldOtherwise(@TempDir Path folder) throws IOException {
    Path accounts = Files.writeString(folder.resolve("accounts.csv"), "mine");
    String town = folder.toString();

    assertThat(Cli.with().run("generate", town).expect(1).err()).contains("--replace");
    assertThat(accounts).hasContent("mine");
    Cli.with().run("generate", town, "--meters", "3", "--days", "2", "--replace").ok();
    assertThat(Files.readAllLines(folder.resolve("readings.csv"))).hasSize(1 + 3 * 2 * 96);
    assertThat(Cli.with().run("generate", town, "--meters", "0").expect(2).err())
        .contains("0 meters");
  }
}
