package io.cistern.backup;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import io.cistern.internal.text.Json;
import java.io.CharConversionException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * What a backup holds. It is written last, so a folder without it holds no whole backup.
 *
 * @param taken the servers' time before the first snapshot: every earlier write is in the backup
 */
public record Manifest(int version, Instant taken, List<Entry> tables) {
  /** Version 2 added the {@link Checksums}. */
  static final int VERSION = 2;

  static final String FILE = "cistern-backup.json";

  /** A table, named as the storage port names it, and the snapshot of it. */
  public record Entry(String table, String snapshot) {}

  void write(FileSystem files, Path file) throws IOException {
    try (OutputStream out = files.create(file)) {
      out.write(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(this));
    }
  }

  static Manifest read(FileSystem files, Path folder) throws IOException {
    try (InputStream in = files.open(new Path(folder, FILE))) {
      JsonNode json = Json.MAPPER.readTree(in);
      int version = json.path("version").asInt();
      if (version > VERSION) {
        throw new IOException("its format is version " + version + ", which needs a newer Cistern");
      } else if (version < 1 || !json.hasNonNull("taken") || json.path("tables").isEmpty()) {
        throw new IOException(FILE + " is damaged");
      }
      return Json.MAPPER.treeToValue(json, Manifest.class);
    } catch (FileNotFoundException e) {
      throw new IOException("it has no " + FILE + ", so it is not a finished backup", e);
    } catch (JacksonException | CharConversionException e) {
      throw new IOException(FILE + " is damaged", e);
    }
  }
}
