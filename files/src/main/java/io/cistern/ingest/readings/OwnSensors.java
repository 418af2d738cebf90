package io.cistern.ingest.readings;

import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.stage.SensorIds;
import io.cistern.table.FileFault;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The sensors of a format that always names them. The user may rename one, but not merge several.
 */
final class OwnSensors {
  private final Optional<String> renamed;
  private @Nullable String first;

  OwnSensors(ImportOptions options) {
    this.renamed = options.sensor();
  }

  /** Returns the id to store under, given a sound one from the file. */
  byte[] idFor(String own) throws FileFault {
    first = first == null ? own : first;
    if (renamed.isPresent() && !own.equals(first)) {
      throw new FileFault(
          "it names several sensors, which [option sensor] would merge: leave [option sensor] out");
    }
    return SensorIds.require(renamed.orElse(own));
  }

  String describe(String source) {
    return renamed.orElse(source);
  }
}
