package io.cistern.benchmark.http;

import com.google.common.base.Preconditions;
import com.google.common.math.Quantiles;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.town.Town;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Writers that each send one request after another, with readers beside them. */
final class Load {
  static final int WRITERS = 64;
  private static final int SENSORS_PER_WRITER = 100;
  private static final int READERS = 2;
  private static final Duration READ_PAUSE = Duration.ofMillis(50);
  private static final Town TOWN = Town.of(WRITERS * SENSORS_PER_WRITER, 3650, 96);

  /** What one request holds. */
  record Shape(String name, int sensors, int readingsEach) {}

  record Result(double pointsPerSecond, double p99Millis, long reads) {}

  private final Endpoint endpoint;
  private final int[] sent = new int[TOWN.meters()];

  /** Sends each sensor's first reading, so that no later request has to create its series. */
  Load(Endpoint endpoint) throws IOException {
    this.endpoint = endpoint;
    for (int writer = 0; writer < WRITERS; writer++) {
      endpoint.write(request(new Shape("", SENSORS_PER_WRITER, 1), writer, 0));
    }
  }

  Result run(Shape shape, Duration length) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      long start = System.nanoTime();
      long end = start + length.toNanos();
      List<Future<List<Long>>> writers =
          IntStream.range(0, WRITERS)
              .mapToObj(n -> threads.submit(() -> write(shape, n, end)))
              .toList();
      List<Future<Long>> readers =
          IntStream.range(0, READERS).mapToObj(n -> threads.submit(() -> read(n, end))).toList();
      List<Long> nanos = new ArrayList<>();
      for (Future<List<Long>> writer : writers) {
        nanos.addAll(writer.get());
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      long reads = 0;
      for (Future<Long> reader : readers) {
        reads += reader.get();
      }
      return new Result(
          nanos.size() / seconds * shape.sensors() * shape.readingsEach(),
          Quantiles.percentiles().index(99).compute(nanos) / 1e6,
          reads);
    } finally {
      threads.shutdownNow();
    }
  }

  /** Fails unless the server holds exactly what it acknowledged. */
  void verify() throws IOException {
    long acknowledged = Arrays.stream(sent).asLongStream().sum();
    long stored = endpoint.count(Optional.empty());
    Preconditions.checkState(
        stored == acknowledged, "%s of %s points stored", stored, acknowledged);
  }

  private List<Long> write(Shape shape, int writer, long end) throws IOException {
    List<Long> nanos = new ArrayList<>();
    while (System.nanoTime() - end < 0) {
      byte[] body = request(shape, writer, nanos.size());
      long start = System.nanoTime();
      endpoint.write(body);
      nanos.add(System.nanoTime() - start);
    }
    return nanos;
  }

  private long read(int reader, long end) throws IOException, InterruptedException {
    Random random = new Random(reader);
    long reads = 0;
    for (; System.nanoTime() - end < 0; reads++) {
      String sensor = Town.sensorId(random.nextInt(TOWN.meters()));
      Preconditions.checkState(endpoint.count(Optional.of(sensor)) > 0, "%s is empty", sensor);
      Thread.sleep(READ_PAUSE.toMillis());
    }
    return reads;
  }

  private byte[] request(Shape shape, int writer, int sequence) {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < shape.sensors(); i++) {
      int meter =
          writer * SENSORS_PER_WRITER + (sequence * shape.sensors() + i) % SENSORS_PER_WRITER;
      Batch readings = TOWN.readings(meter, sent[meter], sent[meter] + shape.readingsEach());
      sent[meter] += readings.size();
      for (int row = 0; row < readings.size(); row++) {
        lines.append("water,sensor=").append(Town.sensorId(meter));
        lines.append(" liters=").append(readings.column(0).getDouble(row));
        lines.append(",psi=").append(readings.column(1).getDouble(row));
        lines.append(' ').append(readings.time(row) / Nanos.PER_SECOND).append('\n');
      }
    }
    return lines.toString().getBytes(StandardCharsets.UTF_8);
  }
}
