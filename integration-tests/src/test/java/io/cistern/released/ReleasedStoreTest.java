package io.cistern.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import io.cistern.testing.Checkout;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Opens the archives that {@code src/test/resources/released/write.sh} made. Each has a store, its
 * backup, and the answers of the release that wrote them. Never write an archive again: add one.
 */
@Timeout(600)
class ReleasedStoreTest {
  static final List<String> RELEASES = List.of("0.1.0");

  /** Columns whose wording is free to change. */
  private static final Set<String> PROSE = Set.of("reason");

  private static final String QUICK_SETTLING = "-Dcistern.settling.window=PT0.3S";

  @TempDir Path folder;

  @ParameterizedTest
  @FieldSource("RELEASES")
  void aReleasedStoreGivesTheSameAnswersAndTakesMoreWork(String release) throws Exception {
    unpack(release);
    Path data = folder.resolve("store");
    Cli cli = Cli.with("--data=" + data, QUICK_SETTLING);
    Outcome.of(cli.process("start", "-Dcistern.pack.interval=PT0S")).ok();
    try (Store store = Cistern.builder().environment(Map.of()).data(data).open()) {
      assertAnswers(cli, "unflushed");
      assertReads(cli, store);
      assertAnswers(cli, "verify");
      assertAnswers(cli, "work");
      cli.run("verify").ok();
    } finally {
      cli.run("stop");
    }
  }

  @ParameterizedTest
  @FieldSource("RELEASES")
  void aReleasedBackupRestoresToAClusterAndPacksWithTheSameAnswers(String release)
      throws Exception {
    unpack(release);
    String namespace = SharedCluster.newNamespace();
    Cli cli =
        Cli.with(
            "--conf=" + SharedCluster.confFolder(), "--namespace=" + namespace, QUICK_SETTLING);
    cli.run("restore", folder.resolve("backup")).ok();
    try (Store store = SharedCluster.open(namespace)) {
      assertReads(cli, store);
      assertThat(cli.run("pack", "--format=csv").ok().csv().get(0).get("rows")).isNotEqualTo("0");
      assertReads(cli, store);
      cli.run("verify").ok();
      assertAnswers(cli, "work");
    }
  }

  private void unpack(String release) throws IOException, InterruptedException {
    Path archive =
        Checkout.HOME.resolve(
            "integration-tests/src/test/resources/released/" + release + ".tar.gz");
    Outcome.of(new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", folder.toString())).ok();
  }

  private void assertReads(Cli cli, Store store) throws IOException {
    assertAnswers(cli, "reads");
    assertThat(LibraryUser.read(store))
        .isEqualTo(Files.readAllLines(folder.resolve("answers/library.txt")));
  }

  private void assertAnswers(Cli cli, String group) throws IOException {
    List<String> questions;
    try (Stream<Path> files = Files.list(folder.resolve("answers").resolve(group))) {
      questions =
          files
              .map(file -> file.toString().replaceFirst("\\.\\w+$", ""))
              .distinct()
              .sorted()
              .toList();
    }
    assertThat(questions).isNotEmpty();
    for (String question : questions) {
      List<String> arguments = Files.readAllLines(Path.of(question + ".arguments"));
      int status = Integer.parseInt(Files.readString(Path.of(question + ".status")).strip());
      Outcome then = new Outcome(status, Files.readString(Path.of(question + ".csv")), "");
      Outcome now =
          cli.run(
              Lists.transform(
                      arguments, word -> word.endsWith(".csv") ? folder.resolve(word) : word)
                  .toArray());
      assertThat(now.status()).as("%s, which said: %s", arguments, now.err()).isEqualTo(status);
      if (arguments.get(0).equals("explain") && !arguments.contains("--readings")) {
        assertThat(total(now)).as("%s", arguments).isEqualTo(total(then));
      } else {
        assertSameFigures(arguments, then.csv(), withoutRecodedHolds(now.csv()));
      }
    }
  }

  /** Billing a period again records each of the release's holds once more, with its code. */
  private static List<Map<String, String>> withoutRecodedHolds(List<Map<String, String>> rows) {
    return IntStream.range(0, rows.size())
        .filter(
            row ->
                row == 0
                    || !"uncoded".equals(rows.get(row - 1).get("reason_code"))
                    || !"held".equals(rows.get(row).get("status"))
                    || !rows.get(row).get("account_id").equals(rows.get(row - 1).get("account_id")))
        .mapToObj(rows::get)
        .toList();
  }

  /** Later versions may add columns. */
  private void assertSameFigures(
      List<String> arguments, List<Map<String, String>> then, List<Map<String, String>> now) {
    assertThat(now).as("%s", arguments).hasSameSizeAs(then);
    // A run no longer repeats the adjustments of earlier ones; "bills --revisions" compares them.
    Set<String> free =
        arguments.get(0).equals("bill") ? Sets.union(PROSE, Set.of("adjustment")) : PROSE;
    for (int row = 0; row < then.size(); row++) {
      assertThat(Maps.transformValues(now.get(row), value -> value.replace(folder + "/", "")))
          .as("row %d of %s", row + 1, arguments)
          .containsAllEntriesOf(Maps.filterKeys(then.get(row), name -> !free.contains(name)));
    }
  }

  /** Returns the last amount of an explanation, or nothing for a hold. */
  private static String total(Outcome explanation) {
    return Iterables.getLast(
        explanation.csv().stream()
            .map(step -> step.get("amount"))
            .filter(a -> !a.isEmpty())
            .toList(),
        "");
  }
}
