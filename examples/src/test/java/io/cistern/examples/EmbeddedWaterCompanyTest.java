package io.cistern.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on this module's class path, which has only what a program's own dependencies bring. */
class EmbeddedWaterCompanyTest {
  @TempDir Path folder;

  @Test
  void billsOnAnEmbeddedStore() {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (Store store = Cistern.builder().environment(Map.of()).data(folder).open()) {
      WaterCompany.run(store, new PrintStream(printed, true, UTF_8));
    }
    assertThat(printed.toString(UTF_8)).contains("A-1001  Mill Lane Bakery  14860 L  32.29");
  }
}
