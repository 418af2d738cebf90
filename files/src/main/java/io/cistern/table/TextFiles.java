package io.cistern.table;

import io.cistern.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;

/** Reads small files whole. */
public final class TextFiles {
  private TextFiles() {}

  /** Returns a YAML file's text, or enough of it for the parser to refuse it as too long. */
  public static String readYaml(Path file) {
    return read(Input.of(file), 4 * (Yaml.MAX_CHARACTERS + 1));
  }

  /** Returns a file's text, in whichever encoding an import would read it. */
  public static String read(Input file) {
    return read(file, Integer.MAX_VALUE);
  }

  private static String read(Input file, int maxBytes) {
    try (InputStream in = new FileContent(file, Optional.empty()).text()) {
      return new String(in.readNBytes(maxBytes), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw FileFault.naming(file.name(), e);
    }
  }
}
