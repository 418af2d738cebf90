package io.cistern.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Programs that tests need on the PATH. */
public final class Tools {
  private Tools() {}

  /**
   * Returns a program's path. Without it the test is skipped, or fails if cistern.requireTools is
   * true.
   */
  public static String require(String name, String debianPackage) {
    Optional<Path> found =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
            .map(directory -> Path.of(directory, name))
            .filter(Files::isExecutable)
            .findFirst();
    String reason = name + " is not installed: install the package " + debianPackage;
    if (Boolean.getBoolean("cistern.requireTools")) {
      assertThat(found).as(reason).isPresent();
    }
    assumeTrue(found.isPresent(), reason);
    return found.orElseThrow().toString();
  }
}
