package io.cistern.cli.frame;

import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** One call of {@code cistern}: the options that every command takes, and the store it opened. */
@Command(
    name = "cistern",
    description = "Store sensor readings on HBase, and bill from them.",
    synopsisSubcommandLabel = "COMMAND",
    abbreviateSynopsis = true,
    sortOptions = false,
    usageHelpWidth = 100,
    footer = {
      "",
      "New here? Run: cistern demo",
      "Exit status: 0 done, 1 failed, 2 wrong call, 3 rows rejected or accounts held."
    })
public final class Invocation implements AutoCloseable {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The embedded store's folder (or CISTERN_DATA).")
  @Nullable Path data;

  @Option(
      names = "--conf",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "A cluster's configuration folder (or HBASE_CONF_DIR).")
  @Nullable Path conf;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "The store's HBase namespace (default: cistern).")
  @Nullable String namespace;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      scope = ScopeType.INHERIT,
      description = "The zone of local times, such as Europe/Madrid or +01:00.")
  @Nullable String zone;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "How to write results: table, csv, json or jsonl.")
  @Nullable String format;

  @Option(
      names = "-D",
      paramLabel = "NAME=VALUE",
      scope = ScopeType.INHERIT,
      description = "A Cistern, HBase or Hadoop property.")
  Map<String, String> properties = new LinkedHashMap<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  final Console console;
  final PrintWriter out;
  final PrintWriter err;
  private final Supplier<Cistern.Builder> defaultStore;
  private final ToIntBiFunction<Console, String[]> program;
  private final Deque<Store> opened = new ArrayDeque<>();

  public Invocation(
      ToIntBiFunction<Console, String[]> program,
      Console console,
      Supplier<Cistern.Builder> defaultStore,
      PrintWriter out,
      PrintWriter err) {
    this.defaultStore = defaultStore;
    this.program = program;
    this.console = console;
    this.out = out;
    this.err = err;
  }

  /** Returns the properties that {@code -D} set, also by way of the environment. */
  public Map<String, String> properties() {
    Map<String, String> all = SettingVariables.read(console.environment());
    all.putAll(properties);
    return all;
  }

  /** Runs another command in this process, and returns its exit status. */
  public int runAnother(Console on, List<String> arguments) {
    return program.applyAsInt(on, arguments.toArray(String[]::new));
  }

  Cistern.Builder location() {
    Cistern.Builder builder = defaultStore.get().environment(console.environment());
    if (data != null) {
      builder.data(data);
    }
    if (conf != null) {
      builder.conf(conf);
    }
    if (namespace != null) {
      builder.namespace(namespace);
    }
    properties().forEach(builder::set);
    return builder.notices(err::println);
  }

  Store open(Cistern.Builder location) {
    Store store = location.open();
    opened.push(store);
    return store;
  }

  @Override
  public void close() {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }
}
