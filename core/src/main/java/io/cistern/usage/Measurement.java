package io.cistern.usage;

import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.datastream.AnnotationRef;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * What one meter measured in one span, after validation. Litres over any split of the span add up
 * to those of the whole, exactly.
 */
public final class Measurement {
  /** Receives what flowed between two times in {@link Nanos}. */
  public interface StepConsumer {
    void accept(long from, long to, double liters);
  }

  private static final Volume NOTHING =
      new Volume() {
        @Override
        public BigDecimal liters(long from, long to) {
          return BigDecimal.ZERO;
        }

        @Override
        public void forEachStep(StepConsumer consumer) {}
      };

  private final MeterSpan source;
  private final Volume volume;
  private final int readings;
  private final List<Flag> flags;
  private final List<Read> boundaries;
  private final Optional<String> problem;
  private List<Batch> companion = List.of();
  private List<AnnotationRef> annotations = List.of();

  Measurement(
      MeterSpan source,
      Volume volume,
      int readings,
      List<Flag> flags,
      List<Read> boundaries,
      Optional<String> problem) {
    this.source = source;
    this.volume = volume;
    this.readings = readings;
    this.flags = flags;
    this.boundaries = boundaries;
    this.problem = problem.map(cause -> "Sensor " + source.meter().sensorId() + ": " + cause);
  }

  static Measurement failed(MeterSpan source, int readings, String problem) {
    return new Measurement(source, NOTHING, readings, List.of(), List.of(), Optional.of(problem));
  }

  public MeterSpan source() {
    return source;
  }

  /**
   * Returns why this cannot be billed, and what to do about it. The litres are then only those that
   * are certain.
   */
  public Optional<String> problem() {
    return problem;
  }

  /** Returns how many readings the span has, believed or not. */
  public int readings() {
    return readings;
  }

  public List<Flag> flags() {
    return flags;
  }

  /** Returns a register's opening and closing reads; nothing for an interval meter. */
  public List<Read> boundaries() {
    return boundaries;
  }

  /** Returns the annotations that touched the readings, exclusions too. */
  public List<AnnotationRef> annotations() {
    return annotations;
  }

  /** Returns the litres measured in the part of a range that is in the span. */
  public BigDecimal liters(TimeRange range) {
    TimeRange part = source.span().intersect(range);
    return part.isEmpty() ? BigDecimal.ZERO : volume.liters(part.fromNanos(), part.toNanos());
  }

  /** Returns the litres, beyond {@link #liters}, that fill the gaps in that part. */
  public BigDecimal estimated(TimeRange range) {
    TimeRange part = source.span().intersect(range);
    return part.isEmpty() ? BigDecimal.ZERO : volume.estimated(part.fromNanos(), part.toNanos());
  }

  /**
   * Passes on, in time order and in doubles, each believed interval, or each step from one believed
   * read of a register to the next.
   */
  public void forEachStep(StepConsumer consumer) {
    volume.forEachStep(consumer);
  }

  /**
   * Returns raw batches, oldest first, whose one column is the companion that the reader was asked
   * for. They may reach beyond the span, and there are none if the sensor lacks that column.
   */
  public List<Batch> companion() {
    return companion;
  }

  void attach(List<Batch> companionBatches, List<AnnotationRef> touching) {
    this.companion = companionBatches;
    this.annotations = touching;
  }
}
