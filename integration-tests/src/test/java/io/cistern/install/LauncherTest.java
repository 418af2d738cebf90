package io.cistern.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.testing.Checkout;
import io.cistern.testing.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher on a {@code java} that only shows what it was given. */
class LauncherTest {
  @Test
  void passwordsMoveFromTheArgumentsToTheEnvironment(@TempDir Path home) throws Exception {
    Files.createDirectory(home.resolve("lib"));
    Path bin = Files.createDirectory(home.resolve("bin"));
    Path launcher = bin.resolve("cistern");
    Files.copy(
        Checkout.HOME.resolve("scripts/cistern"), launcher, StandardCopyOption.COPY_ATTRIBUTES);
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"17.0.1\"\n");
    Files.writeString(
        bin.resolve("java"), "#!/bin/sh\nprintf '[%s]' \"$@\"; env | grep ^CISTERN_SETTING_ >&2");
    Files.setPosixFilePermissions(
        bin.resolve("java"), PosixFilePermissions.fromString("rwx------"));
    ProcessBuilder serve =
        InstallTest.command(
            home,
            launcher,
            "serve",
            "-Da.password=x y",
            "-D",
            "b.url=z",
            "-Dc=token",
            "",
            "--",
            "-Dtoken=1");
    serve.environment().put("JAVA_HOME", home.toString());
    serve.environment().put("CISTERN_CLASS_CACHE", "off");

    Outcome given = Outcome.of(serve).ok();

    assertThat(given.out()).endsWith("Main][serve][-Dc=token][][--][-Dtoken=1]");
    assertThat(given.err().lines())
        .containsExactlyInAnyOrder("CISTERN_SETTING_0=a.password=x y", "CISTERN_SETTING_1=b.url=z");
  }
}
