package io.cistern.column;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Reading times as nanoseconds since 1970 UTC, which is how batches and segments hold them. */
public final class Nanos {
  public static final long PER_MILLI = 1_000_000L;
  public static final long PER_SECOND = 1_000_000_000L;
  public static final long PER_HOUR = 3600 * PER_SECOND;
  public static final long PER_DAY = 24 * PER_HOUR;

  /** The first instant that a time series can hold. */
  public static final Instant MIN = Instant.parse("1678-01-01T00:00:00Z");

  /** The instant after the last one that a time series can hold. */
  public static final Instant MAX = Instant.parse("2262-01-01T00:00:00Z");

  private Nanos() {}

  /** Returns whether a time series can hold the instant. */
  public static boolean holds(Instant time) {
    return !time.isBefore(MIN) && time.isBefore(MAX);
  }

  /** Converts an instant, moving one outside {@link #MIN} to {@link #MAX} to the nearer bound. */
  public static long of(Instant time) {
    Instant bounded = time.isBefore(MIN) ? MIN : time.isAfter(MAX) ? MAX : time;
    return bounded.getEpochSecond() * PER_SECOND + bounded.getNano();
  }

  public static LocalDateTime toUtc(long nanos) {
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(nanos, PER_SECOND), (int) Math.floorMod(nanos, PER_SECOND), ZoneOffset.UTC);
  }

  public static Instant toInstant(long nanos) {
    return Instant.ofEpochSecond(0, nanos);
  }
}
