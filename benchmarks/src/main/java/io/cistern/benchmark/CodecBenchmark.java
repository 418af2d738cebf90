package io.cistern.benchmark;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.segment.Segment;
import io.cistern.town.Town;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The segment codec, in nanoseconds for each reading of a meter's month. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Bench.DAYS * Bench.READINGS_PER_DAY)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(1)
public class CodecBenchmark {
  /** So many that the processor cannot learn their branches by heart. */
  private static final int METERS = 256;

  private static final Map<String, ColumnType> LITERS = Map.of("liters", ColumnType.DOUBLE);

  /** Whether times are jittered and values keep all their digits. */
  @Param({"false", "true"})
  public boolean noisy;

  private final Batch[] months = new Batch[METERS];
  private final byte[][] segments = new byte[METERS][];
  private int meter;

  @Setup
  public void generate() {
    Town town =
        Town.of(METERS, Bench.DAYS, Bench.READINGS_PER_DAY).withJitter(noisy).withNoise(noisy);
    Arrays.setAll(months, town::readings);
    Arrays.setAll(segments, i -> Segment.encode(months[i]));
  }

  @Benchmark
  public byte[] encode() {
    return Segment.encode(months[next()]);
  }

  @Benchmark
  public Batch decode() {
    return Segment.open(segments[next()]).decode();
  }

  /** What a bill run decodes. */
  @Benchmark
  public Batch decodeLiters() {
    return Segment.open(segments[next()]).decode(LITERS);
  }

  private int next() {
    meter = (meter + 1) % METERS;
    return meter;
  }
}
