package io.cistern;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Pattern MODULE =
      Pattern.compile("/([a-z-]+)/target/(?!.*(?:test-classes/|/test/|-tests\\.jar))");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !module(location.asURI().toString()).isEmpty())
          .importPackages("io.cistern");

  @Test
  void modulesDependOneWay() {
    Architectures.LayeredArchitecture modules =
        Architectures.layeredArchitecture().consideringOnlyDependenciesInLayers();
    Map<String, List<String>> allowed =
        Map.of(
            "format", List.of(),
            "core", List.of("format"),
            "hbase-adapter", List.of("format", "core"),
            "embedded-hbase", List.of("format", "core", "hbase-adapter"),
            "mapreduce-jobs", List.of("format", "core", "hbase-adapter"),
            "server", List.of("format", "core"),
            "cli", List.of("format", "core", "hbase-adapter", "mapreduce-jobs", "server"));
    for (String module : allowed.keySet()) {
      modules = modules.layer(module).definedBy(in(module));
    }
    for (Map.Entry<String, List<String>> module : allowed.entrySet()) {
      var layer = modules.whereLayer(module.getKey());
      modules =
          module.getValue().isEmpty()
              ? layer.mayNotAccessAnyLayer()
              : layer.mayOnlyAccessLayers(module.getValue().toArray(String[]::new));
    }
    modules.check(CLASSES);
  }

  @Test
  void theRulesKnowNothingOfHBaseOrHadoop() {
    noClasses()
        .that(in("format").or(in("core")).or(in("server")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.hadoop..", "org.apache.hbase..", "org.apache.zookeeper..")
        .check(CLASSES);
  }

  @Test
  void theFormatNeedsOnlyTheJdk() {
    classes()
        .that(in("format"))
        .should()
        .onlyDependOnClassesThat(
            in("format")
                .or(
                    JavaClass.Predicates.resideInAnyPackage(
                        "java..", "javax.net..", "org.jspecify..")))
        .check(CLASSES);
  }

  @Test
  void theContainerApiShowsNothingOfTheLayersBelow() {
    noClasses()
        .that()
        .resideInAPackage("io.cistern.container")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.cistern.storage", "io.cistern.catalog", "io.cistern.series", "io.cistern.segment")
        .check(CLASSES);
  }

  /** They bring HBase's server with them, which the library leaves off a program's class path. */
  @Test
  void onlyBackupsAndBulkLoadsUseHBasesMapReduceClasses() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.cistern.backup", "io.cistern.job.bulk", "io.cistern.embedded")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.hadoop.hbase.mapreduce..", "org.apache.hadoop.hbase.snapshot..")
        .check(CLASSES);
  }

  private static DescribedPredicate<JavaClass> in(String module) {
    return DescribedPredicate.describe(
        "are in " + module,
        type ->
            type.getBaseComponentType()
                .getSource()
                .filter(source -> module(source.getUri().toString()).equals(module))
                .isPresent());
  }

  /** Returns the module whose main classes are at this place, or nothing. */
  private static String module(String uri) {
    Matcher folder = MODULE.matcher(uri);
    return folder.find() ? folder.group(1) : "";
  }
}
