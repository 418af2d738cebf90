package io.cistern.cli.frame;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;

/**
 * What a command sees of its process. Text is UTF-8.
 *
 * @param out for results; closed when the command ends
 * @param err for messages and progress
 * @param errIsTerminal whether a line on {@code err} can be redrawn
 */
public record Console(
    InputStream in,
    OutputStream out,
    OutputStream err,
    Map<String, String> environment,
    boolean errIsTerminal) {

  /** Returns this process's console. Only the launcher can tell whether stderr is a terminal. */
  public static Console system() {
    return new Console(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        System.err,
        System.getenv(),
        Boolean.getBoolean("cistern.terminal"));
  }

  /** Returns an environment variable, unless it is absent or blank. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }
}
