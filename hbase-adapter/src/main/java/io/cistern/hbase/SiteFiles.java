package io.cistern.hbase;

import com.google.common.base.Throwables;
import io.cistern.CisternException;
import io.cistern.Settings;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** Reads the properties that an operator has set. Of two sources, the later one here wins. */
final class SiteFiles {
  private static final String CISTERN_SITE = "cistern-site.xml";
  private static final String HBASE_SITE = "hbase-site.xml";
  private static final List<String> HADOOP_SITES =
      List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");

  private SiteFiles() {}

  static Configuration read(
      Location location, Map<String, String> environment, Map<String, String> overrides) {
    Configuration properties = new Configuration(false);
    URL installed = properties.getResource(CISTERN_SITE);
    if (installed != null) {
      add(properties, installed.toString(), file -> file.addResource(installed));
    }
    if (location instanceof Location.Embedded embedded) {
      addIfPresent(properties, embedded.folder().path().resolve(CISTERN_SITE));
    } else if (location instanceof Location.ConfFolder conf) {
      Location.folder(environment, "HADOOP_CONF_DIR").ifPresent(dir -> addHadoop(properties, dir));
      addCluster(properties, conf.folder());
    } else if (location instanceof Location.Configured configured) {
      copyChosen(configured.configuration(), properties);
    }
    overrides.forEach(properties::set);
    return properties;
  }

  static Settings settings(Configuration properties) {
    Map<String, String> values = new HashMap<>();
    properties
        .getPropsWithPrefix("cistern.")
        .forEach((name, value) -> values.put("cistern." + name, value));
    return new Settings(values);
  }

  /** Returns whether someone set the property, rather than a library's file of defaults. */
  static boolean isChosen(Configuration configuration, String name) {
    String[] sources = configuration.getPropertySources(name);
    return configuration.getRaw(name) != null
        && (sources == null || sources.length == 0 || !sources[0].endsWith("-default.xml"));
  }

  static void copyChosen(Configuration from, Configuration to) {
    for (Map.Entry<String, String> property : from) {
      if (isChosen(from, property.getKey())) {
        to.set(property.getKey(), property.getValue());
      }
    }
  }

  private static void addCluster(Configuration properties, Path folder) {
    if (!Files.isRegularFile(folder.resolve(HBASE_SITE))) {
      throw new CisternException(
          "Cannot use " + folder + " as a cluster's configuration folder: it has no " + HBASE_SITE);
    }
    addHadoop(properties, folder);
    addIfPresent(properties, folder.resolve(HBASE_SITE));
    addIfPresent(properties, folder.resolve(CISTERN_SITE));
  }

  private static void addHadoop(Configuration properties, Path folder) {
    HADOOP_SITES.forEach(name -> addIfPresent(properties, folder.resolve(name)));
  }

  private static void addIfPresent(Configuration properties, Path path) {
    if (Files.exists(path)) {
      add(
          properties,
          path.toString(),
          file -> file.addResource(new org.apache.hadoop.fs.Path(path.toAbsolutePath().toUri())));
    }
  }

  private static void add(Configuration properties, String name, Consumer<Configuration> source) {
    Configuration file = new Configuration(false);
    try {
      source.accept(file);
      file.forEach(property -> properties.set(property.getKey(), property.getValue()));
    } catch (RuntimeException e) {
      String cause = String.valueOf(Throwables.getRootCause(e).getMessage());
      throw new CisternException("Cannot read " + name + ": " + cause.replaceAll("\\s+", " "), e);
    }
  }
}
