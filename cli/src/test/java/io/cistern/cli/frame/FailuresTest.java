package io.cistern.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import org.junit.jupiter.api.Test;

class FailuresTest {
  private final StringWriter said = new StringWriter();
  private final Failures failures = new Failures(new PrintWriter(said, true));

  @Test
  void theCauseThatAUserCanActOnIsSaidOnceAndWithoutATrace() {
    RuntimeException wrapped =
        new IllegalStateException(new UncheckedIOException(new NoSuchFileException("june.csv")));

    assertThat(failures.failed(wrapped)).isEqualTo(ExitStatus.FAILED);
    failures.failed(wrapped);

    assertThat(said.toString().lines())
        .containsExactly("Cannot open june.csv: there is no such file or folder");
  }
}
