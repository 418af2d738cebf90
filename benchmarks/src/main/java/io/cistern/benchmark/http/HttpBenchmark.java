package io.cistern.benchmark.http;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point of {@code scripts/benchmark http}. */
@Command(
    name = "benchmark http",
    description = "Send the same writes to cistern serve and to the influxd on the PATH.",
    showDefaultValues = true)
public final class HttpBenchmark implements Callable<Integer> {
  private static final List<Load.Shape> SHAPES =
      List.of(
          new Load.Shape("one reading", 1, 1),
          new Load.Shape("a sensor's day, 96 readings", 1, 96),
          new Load.Shape("a reading of each of 100 sensors", 100, 1));

  private enum Product {
    CISTERN,
    INFLUXDB
  }

  @Option(names = "--systems", split = ",", paramLabel = "NAME", description = "What to measure.")
  private List<Product> systems = List.of(Product.values());

  @Option(names = "--warm-up", description = "Seconds of each kind of request before any is timed.")
  private int warmUp = 20;

  @Option(names = "--seconds", description = "How long each kind of request is timed.")
  private int seconds = 10;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.setProperty("http.maxConnections", Integer.toString(2 * Load.WRITERS));
    System.exit(
        new CommandLine(new HttpBenchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Path home = Path.of(System.getProperty("cistern.home", "")).toAbsolutePath();
    Path target = Files.createDirectories(home.resolve("benchmarks/target"));
    Path folder = Files.createTempDirectory(target, "http");
    System.out.println("| Each request | System | Points/s | p99, ms | Reads beside |");
    System.out.println("|---|---|--:|--:|--:|");
    for (Product product : systems) {
      try (Endpoint endpoint =
          product == Product.CISTERN ? Endpoint.cistern(home, folder) : Endpoint.influx(folder)) {
        measure(endpoint);
      }
    }
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    return 0;
  }

  private void measure(Endpoint endpoint) throws Exception {
    Load load = new Load(endpoint);
    for (Load.Shape shape : SHAPES) {
      load.run(shape, Duration.ofSeconds(Math.max(1, warmUp)));
    }
    for (Load.Shape shape : SHAPES) {
      Load.Result result = load.run(shape, Duration.ofSeconds(seconds));
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %,.0f | %,.0f | %d |%n",
          shape.name(),
          endpoint.name(),
          result.pointsPerSecond(),
          result.p99Millis(),
          result.reads());
    }
    load.verify();
  }
}
