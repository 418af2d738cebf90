package io.cistern.hbase;

import io.cistern.hbase.folder.DataFolder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Where a store is. */
sealed interface Location {
  record Embedded(DataFolder folder) implements Location {}

  record ConfFolder(Path folder) implements Location {}

  record Configured(Configuration configuration) implements Location {}

  static Location fromEnvironment(Map<String, String> environment) {
    Optional<Path> data = folder(environment, "CISTERN_DATA");
    Optional<Path> conf = folder(environment, "HBASE_CONF_DIR");
    if (data.isEmpty() && conf.isPresent()) {
      return new ConfFolder(conf.get());
    }
    return new Embedded(
        new DataFolder(data.orElseGet(() -> DataFolder.userData(environment).resolve("cistern"))));
  }

  static Optional<Path> folder(Map<String, String> environment, String variable) {
    return Optional.ofNullable(environment.get(variable)).filter(v -> !v.isBlank()).map(Path::of);
  }
}
