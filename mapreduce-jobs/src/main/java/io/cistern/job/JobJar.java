package io.cistern.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.CisternException;
import io.cistern.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ClassUtil;

/** The one jar that tasks need on YARN: Cistern, the HBase client, and our own Guava and Avro. */
record JobJar(Path path) {
  private static final String SETTING = "cistern.job.jar";
  private static final String JVM_OPTIONS = "META-INF/cistern/jvm.options";
  private static final List<String> JVM_PROPERTIES =
      List.of(
          "yarn.app.mapreduce.am.command-opts",
          "mapreduce.map.java.opts",
          "mapreduce.reduce.java.opts");

  /** Takes the setting, else the launcher's system property, else the jar that this runs from. */
  static JobJar locate(Settings settings) {
    Path path =
        settings
            .get(SETTING)
            .or(() -> Optional.ofNullable(System.getProperty(SETTING)))
            .or(() -> Optional.ofNullable(ClassUtil.findContainingJar(JobJar.class)))
            .map(Path::of)
            .orElse(Path.of("cistern-job.jar"));
    return new JobJar(path);
  }

  void addTo(Job job) throws IOException {
    String options = jvmOptions();
    Configuration configuration = job.getConfiguration();
    for (String property : JVM_PROPERTIES) {
      configuration.set(property, (configuration.get(property, "") + " " + options).strip());
    }
    job.setJar("file:" + path.toAbsolutePath());
  }

  private String jvmOptions() throws IOException {
    if (Files.isRegularFile(path)) {
      try (JarFile jar = new JarFile(path.toFile())) {
        ZipEntry entry = jar.getEntry(JVM_OPTIONS);
        if (entry != null) {
          return new String(jar.getInputStream(entry).readAllBytes(), UTF_8)
              .lines()
              .filter(line -> line.startsWith("-"))
              .collect(Collectors.joining(" "));
        }
      }
    }
    throw new CisternException(
        "Cannot run on YARN without the job jar, which "
            + path
            + " is not: build it with 'mvn package -DskipTests', or name it in "
            + SETTING);
  }
}
