package io.cistern.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The project's folder, and what {@code mvn package} left in it. */
public final class Checkout {
  public static final Path HOME = Path.of(System.getProperty("cistern.home"));
  public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private Checkout() {}

  /** Returns the one built file in a module's target folder that matches the pattern. */
  public static Path built(String module, String pattern) throws IOException {
    try (Stream<Path> files = Files.list(HOME.resolve(module).resolve("target"))) {
      List<Path> found = files.filter(f -> f.getFileName().toString().matches(pattern)).toList();
      assertThat(found).as("%s in %s, which 'mvn verify' builds", pattern, module).hasSize(1);
      return found.get(0);
    }
  }
}
