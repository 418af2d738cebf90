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
    try (InputStream in = new FileContent(Input.of(file), Optional.empty()).text()) {
      return new String(in.readNBytes(4 * (Yaml.MAX_CHARACTERS + 1)), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw FileFault.naming(file.toString(), e);
    }
  }
}
