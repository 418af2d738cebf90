package io.cistern.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.cistern.testing.Checkout;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Projects outside the checkout that depend on the libraries, as after {@code mvn install}. */
@Tag("slow")
class LibraryTest {
  private static final List<String> LIBRARIES =
      List.of(
          "format",
          "core",
          "datastream",
          "mysql-source",
          "influxdb-source",
          "files",
          "billing",
          "town",
          "hbase-adapter",
          "embedded-hbase",
          "mapreduce-jobs");
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>org.example</groupId><artifactId>water</artifactId><version>1</version>
        <dependencies>%s</dependencies>
      </project>
      """;
  private static final String DEPENDENCY =
      "<dependency><groupId>io.cistern</groupId><artifactId>cistern-%s</artifactId><version>%s</version></dependency>";

  /** March has 743 hours in Madrid; a bill is 10.00 plus 1.50 for each 1,000 litres. */
  private static final String BILLS =
      """
      A-1001  Mill Lane Bakery  14860 L  32.29
      A-1002  Harbour Laundry  22290 L  43.44
      """;

  @TempDir static Path repository;
  private static String version;

  @TempDir Path project;

  /** Makes a Maven repository with this build's libraries, and links to everything else. */
  @BeforeAll
  static void install() throws IOException {
    Path own =
        Path.of(
            System.getProperty(
                "localRepository", System.getProperty("user.home") + "/.m2/repository"));
    linkAllBut("io", own, repository);
    linkAllBut("cistern", own.resolve("io"), repository.resolve("io"));
    String jar = Checkout.built("format", "cistern-format-[\\d.]+\\.jar").getFileName().toString();
    version = jar.substring("cistern-format-".length(), jar.length() - ".jar".length());
    Files.copy(Checkout.HOME.resolve("pom.xml"), place("parent", ".pom"));
    for (String library : LIBRARIES) {
      Files.copy(Checkout.HOME.resolve(library).resolve("pom.xml"), place(library, ".pom"));
      Files.copy(Checkout.built(library, ".*-[\\d.]+\\.jar"), place(library, ".jar"));
    }
  }

  /** JUnit would warn about each link that leads out of its folder. */
  @AfterAll
  static void unlink() throws IOException {
    MoreFiles.deleteDirectoryContents(repository, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  @Test
  void everyLibraryComesWithSourcesAndJavadoc() throws IOException {
    for (String library : LIBRARIES) {
      assertThat(Checkout.built(library, ".*-sources\\.jar")).isNotEmptyFile();
      assertThat(Checkout.built(library, ".*-javadoc\\.jar")).isNotEmptyFile();
    }
  }

  @Test
  void aProgramThatOnlyStoresReadingsGetsNoFileBillingOrDatabaseLibrary() throws Exception {
    assertThat(jars(classPath("hbase-adapter")))
        .anyMatch(jar -> jar.startsWith("cistern-core"))
        .noneMatch(
            Pattern.compile(
                    "cistern-(?!format|core|hbase-adapter)|mariadb|Hikari|indriya|unit-api|fastcsv|fastexcel|aalto|snakeyaml|mustache")
                .asPredicate());
  }

  @Test
  void aClientGetsNoServerTestOrLoggingJars() throws Exception {
    assertThat(jars(classPath("mapreduce-jobs")))
        .anyMatch(jar -> jar.startsWith("hbase-client"))
        .noneMatch(
            Pattern.compile(
                    "server|undertow|simplekdc|hadoop-hdfs-\\d|test|junit|mockito|minicluster|log4j|reload4j|logback|slf4j-(?!api)")
                .asPredicate());
  }

  @Test
  void aProjectRunsTheWaterCompanyExample() throws Exception {
    String classPath = classPath("embedded-hbase", "mapreduce-jobs");
    assertThat(jars(classPath))
        .noneMatch(Pattern.compile("slf4j-(?!api)|log4j|logback|junit").asPredicate());
    assertThat(jars(classPath))
        .as("the versions that a program gets are those that are tested")
        .filteredOn(
            Pattern.compile(
                    "^(hadoop|hbase|avro|guava|commons-(io|lang3|codec|compress)|jackson-(core|databind|annotations))-")
                .asPredicate())
        .isSubsetOf(jars(System.getProperty("java.class.path")));

    assertThat(runExample(classPath).ok().out()).isEqualTo(BILLS);
  }

  @Test
  void withoutTheServerAProgramJoinsAStartedStoreAndOtherwiseSaysWhatToDo() throws Exception {
    String classPath = classPath("mapreduce-jobs");
    Cli cli = Cli.with("--data", project.resolve("store").toString());
    assertThat(runExample(classPath).expect(1).err()).contains("Run 'cistern start'");

    Outcome.of(cli.process("start")).ok();
    try {
      assertThat(runExample(classPath).ok().out()).isEqualTo(BILLS);
    } finally {
      cli.run("stop").ok();
    }
  }

  private Outcome runExample(String classPath) throws IOException, InterruptedException {
    Path source = project.resolve("WaterCompany.java");
    Files.copy(
        Checkout.HOME.resolve("examples/src/main/java/io/cistern/examples/WaterCompany.java"),
        source,
        StandardCopyOption.REPLACE_EXISTING);
    String options = "@" + Checkout.HOME.resolve("conf/jvm.options");
    return Outcome.of(
        InstallTest.command(
            project,
            Checkout.JAVA,
            options,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classPath,
            source,
            "store"));
  }

  private String classPath(String... libraries) throws IOException, InterruptedException {
    String dependencies =
        Stream.of(libraries)
            .map(name -> DEPENDENCY.formatted(name, version))
            .collect(Collectors.joining());
    Files.writeString(project.resolve("pom.xml"), POM.formatted(dependencies));
    Outcome maven =
        Outcome.of(
            InstallTest.command(
                project,
                "mvn",
                "-B",
                "-q",
                "-Dmaven.repo.local=" + repository,
                "-Dmdep.outputFile=classpath",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"));
    assertThat(maven.status()).as(maven.out()).isZero();
    return Files.readString(project.resolve("classpath")).strip();
  }

  private static List<String> jars(String classPath) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(classPath)
        .map(jar -> Path.of(jar).getFileName().toString())
        .toList();
  }

  private static Path place(String module, String extension) throws IOException {
    String artifact = "cistern-" + module;
    Path folder = repository.resolve("io/cistern").resolve(artifact).resolve(version);
    return Files.createDirectories(folder).resolve(artifact + "-" + version + extension);
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(path -> !path.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }
}
