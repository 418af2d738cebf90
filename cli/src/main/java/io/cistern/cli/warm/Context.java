package io.cistern.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.hbase.Cistern;
import io.cistern.hbase.folder.DataFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * All that a process cannot change once it has started, and that could make a command behave
 * differently: its code, folder, user, limits, file mode mask, options and store. A warm process
 * serves only the calls of its own context, so a rebuilt or upgraded Cistern never runs old code.
 *
 * @param storeOptions the call's {@code --data} and {@code --conf}, each with its value
 */
record Context(String text, List<String> storeOptions, Path socket) {
  private static final List<String> VARIABLES =
      List.of(
          "CISTERN_",
          "HBASE_",
          "HADOOP_",
          "XDG_",
          "JAVA_",
          "JDK_",
          "_JAVA_",
          "LC_",
          "LANG",
          "TZ",
          "HOME");

  /** Linux allows a socket's path 108 bytes. */
  private static final int MAX_SOCKET_BYTES = 100;

  /** Returns this process's context, unless there can be no warm process for it. */
  static Optional<Context> of(List<String> arguments) throws IOException {
    Path status = Path.of("/proc/self/status");
    Path here = Path.of("").toAbsolutePath();
    if (!Boolean.getBoolean("cistern.warm") || !Files.exists(status) || hasOwnWays()) {
      return Optional.empty();
    }
    List<String> storeOptions = storeOptions(arguments);
    List<Object> facts = new ArrayList<>(storeOptions);
    facts.add(here);
    facts.add(Files.readAttributes(here, BasicFileAttributes.class).fileKey());
    facts.add(Files.readAllLines(status.resolveSibling("limits")));
    facts.add(Files.readSymbolicLink(status.resolveSibling("ns/mnt")));
    facts.add(System.getProperty("java.home"));
    facts.add(System.getProperty("cistern.command", ""));
    for (String line : Files.readAllLines(status)) {
      if (line.startsWith("Umask")
          || line.startsWith("Uid")
          || line.startsWith("Gid")
          || line.startsWith("Groups")
          || line.startsWith("Cpus_allowed")) {
        facts.add(line);
      }
    }
    List<String> code =
        new ArrayList<>(
            Arrays.asList(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
    File conf = new File(System.getProperty("cistern.home"), "conf");
    code.add(new File(conf, "jvm.options").getPath());
    code.add(new File(conf, "command.options").getPath());
    // Hadoop keeps some of what it has read from a cluster's site files for as long as it runs.
    for (String folder : siteFolders(storeOptions)) {
      for (File file :
          new TreeSet<>(
              Arrays.asList(
                  Objects.requireNonNullElse(new File(folder).listFiles(), new File[0])))) {
        if (file.getName().endsWith("-site.xml")) {
          code.add(file.getPath());
        }
      }
    }
    for (String file : code) {
      facts.add(file);
      facts.add(new File(file).lastModified());
    }
    for (Map.Entry<String, String> variable : new TreeMap<>(System.getenv()).entrySet()) {
      for (String prefix : VARIABLES) {
        if (variable.getKey().startsWith(prefix)) {
          facts.add(variable);
        }
      }
    }
    String text = facts.toString();
    Path socket = folder().resolve(Integer.toHexString(text.hashCode()));
    return socket.toString().getBytes(UTF_8).length > MAX_SOCKET_BYTES
        ? Optional.empty()
        : Optional.of(new Context(text, storeOptions, socket));
  }

  /** Returns the folder of the store that calls of this context use, unless that is a cluster. */
  Optional<DataFolder> store() {
    Cistern.Builder location = Cistern.builder();
    for (int i = 0; i < storeOptions.size(); i += 2) {
      Path named = Path.of(storeOptions.get(i + 1));
      location = storeOptions.get(i).equals("--data") ? location.data(named) : location.conf(named);
    }
    return location.dataFolder();
  }

  /**
   * Another process would not get a password or an agent among the options, nor act as a preloaded
   * library makes this one.
   */
  private static boolean hasOwnWays() {
    String options =
        String.join(" ", System.getenv("JAVA_OPTS"), System.getenv("CISTERN_OPTS"))
            .toLowerCase(Locale.ROOT);
    for (String word : List.of("passw", "secret", "token", "-agent")) {
      if (options.contains(word)) {
        return true;
      }
    }
    return System.getenv("LD_PRELOAD") != null;
  }

  private static List<String> siteFolders(List<String> storeOptions) {
    List<String> folders = new ArrayList<>();
    int conf = storeOptions.lastIndexOf("--conf");
    if (conf >= 0) {
      folders.add(storeOptions.get(conf + 1));
    }
    folders.add(System.getenv().getOrDefault("HBASE_CONF_DIR", ""));
    folders.add(System.getenv().getOrDefault("HADOOP_CONF_DIR", ""));
    return folders;
  }

  private static List<String> storeOptions(List<String> arguments) {
    List<String> options = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      String[] option = arguments.get(i).split("=", 2);
      if ((option[0].equals("--data") || option[0].equals("--conf"))
          && (option.length > 1 || i + 1 < arguments.size())) {
        options.add(option[0]);
        options.add(option.length > 1 ? option[1] : arguments.get(i + 1));
      }
    }
    return options;
  }

  private static Path folder() {
    Map<String, String> environment = System.getenv();
    String cache = environment.getOrDefault("XDG_CACHE_HOME", "");
    return (cache.isBlank()
            ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".cache")
            : Path.of(cache))
        .resolve("cistern/warm");
  }
}
