package io.cistern.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.cistern.testing.Checkout;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to get Cistern, each from outside the checkout and in a path with a space. */
@Tag("slow")
class InstallTest {
  private Path folder;

  @BeforeEach
  void makeFolder(@TempDir Path temporary) throws IOException {
    Files.setPosixFilePermissions(temporary, PosixFilePermissions.fromString("rwxr-xr-x"));
    folder = Files.createDirectory(temporary.resolve("my things"));
  }

  @Test
  void theArchiveRunsTheDemoForAUserWhoCannotWriteToIt() throws Exception {
    Path archive = Checkout.built("distribution", "cistern-.*\\.tar\\.gz");
    run(folder, "tar", "xzf", archive).ok();
    Path installed = folder.resolve(archive.getFileName().toString().replace(".tar.gz", ""));
    assertThat(installed.resolve("cistern-job.jar")).isNotEmptyFile();
    assertThat(installed.resolve("conf/cistern-site.xml")).isNotEmptyFile();
    assertThat(installed.resolve("NOTICE")).isNotEmptyFile();
    assertThat(installed.resolve("licenses/THIRD-PARTY.txt"))
        .content()
        .contains("hbase-client", "mariadb");
    assertThat(installed.resolve("licenses"))
        .isDirectoryRecursivelyContaining("glob:**/avro-*/META-INF/NOTICE");
    assertThat(installed.resolve("examples"))
        .isDirectoryRecursivelyContaining("glob:**/WaterCompany.java");
    assertThat(installed.resolve("completion/cistern.bash")).content().contains("--period");
    Path home = Files.createDirectory(folder.resolve("home"));
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path link = Files.createSymbolicLink(home.resolve("cistern"), installed.resolve("bin/cistern"));

    ProcessBuilder demo = command(home, link, "demo");
    if (System.getProperty("user.name").equals("root")) {
      demo.command()
          .addAll(0, List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    demo.environment().put("HOME", home.toString());
    demo.environment().put("CISTERN_OPTS", "-Xmx2g");
    Outcome outcome = Outcome.of(demo).ok();

    assertThat(outcome.out()).contains("billed");
    assertThat(outcome.err()).doesNotContain("WARN", "INFO", "log4j", "Exception", "Building");
    try (Stream<Path> cache = Files.list(home.resolve(".cache/cistern"))) {
      assertThat(cache).singleElement().satisfies(classes -> assertThat(classes).isNotEmptyFile());
    }
  }

  @Test
  void aCloneBuildsOnceForTwoCommandsAndAgainAfterAChange() throws Exception {
    assumeTrue(Files.exists(Checkout.HOME.resolve(".git")), "The sources are not a git checkout");
    run(folder, "git", "clone", "--quiet", "file://" + Checkout.HOME, "a clone").ok();
    Path clone = folder.resolve("a clone");
    ProcessBuilder help = command(folder, clone.resolve("scripts/cistern"), "--help");
    ProcessBuilder demo = command(folder, clone.resolve("scripts/cistern"), "demo");
    for (ProcessBuilder command : List.of(help, demo)) {
      command.environment().put("CISTERN_CLASS_CACHE", "off");
      command.environment().put("XDG_DATA_HOME", folder.toString());
      command.environment().put("XDG_STATE_HOME", folder.toString());
    }

    FutureTask<Outcome> beside = new FutureTask<>(() -> Outcome.of(help));
    new Thread(beside).start();
    Outcome shown = Outcome.of(demo).ok();

    assertThat(shown.out()).contains("billed");
    assertThat(shown.err() + beside.get().ok().err()).containsOnlyOnce("Building Cistern");
    assertThat(Outcome.of(help).ok().err()).isEmpty();
    Files.writeString(clone.resolve("format/src/main/java/Broken.java"), "class Broken {");
    assertThat(Outcome.of(help).expect(1).err()).contains("Broken.java", "Cannot build Cistern");
  }

  @Test
  void anotherJdkGetsOneSentence() throws Exception {
    Path jdk = folder.resolve("jdk");
    Path java = Files.createDirectories(jdk.resolve("bin")).resolve("java");
    Files.createFile(
        java, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"25.0.1\"\n");
    ProcessBuilder status = command(folder, Checkout.HOME.resolve("scripts/cistern"), "status");
    status.environment().put("JAVA_HOME", jdk.toString());

    assertThat(Outcome.of(status).expect(1).err())
        .startsWith("Cannot run on Java 25.0.1")
        .hasLineCount(1);
  }

  private static Outcome run(Path in, Object... words) throws IOException, InterruptedException {
    return Outcome.of(command(in, words));
  }

  static ProcessBuilder command(Path in, Object... words) {
    ProcessBuilder command =
        new ProcessBuilder(
                Stream.of(words)
                    .map(String::valueOf)
                    .collect(Collectors.toCollection(ArrayList::new)))
            .directory(in.toFile());
    command.environment().keySet().removeIf(name -> name.matches("(CISTERN|HBASE|HADOOP|XDG)_.*"));
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return command;
  }
}
