package io.cistern.server.http;

import com.google.common.base.Preconditions;
import io.cistern.Settings;
import java.time.Duration;

/**
 * How much the server takes on.
 *
 * @param bodyBytes the largest body of a write as it is sent; past it the answer is 413
 * @param unpackedBytes the largest such body after gzip, and the largest answer that is not
 *     streamed
 * @param memoryBytes all of those together, for each kind of {@link Access}; past it the answer is
 *     503
 * @param inFlight the requests at a time, for each kind of {@link Access}, so that readers cannot
 *     crowd out sensors; past it the answer is 503
 * @param time the longest that a request may take, from its headers to the end of its answer
 */
public record Limits(
    int bodyBytes, int unpackedBytes, int memoryBytes, int inFlight, Duration time) {
  private static final int MIB = 1 << 20;

  /** The longest that a client may send or take nothing in the middle of a request. */
  public static final Duration SILENCE = Duration.ofSeconds(30);

  /** The largest query, datastream or annotation. */
  public static final int DOCUMENT_BYTES = MIB;

  /** The most records in a page. */
  public static final int PAGE_RECORDS = 100_000;

  /** The most records in an answer that is streamed. */
  public static final long STREAM_RECORDS = 50_000_000;

  public static final Limits DEFAULT =
      new Limits(25 * MIB, 64 * MIB, 128 * MIB, 256, Duration.ofMinutes(10));

  /** Returns the defaults, changed by the {@code cistern.http.*} settings. */
  public static Limits of(Settings settings) {
    int unpacked = setting(settings, "max.unpacked.bytes", DEFAULT.unpackedBytes);
    return new Limits(
        setting(settings, "max.body.bytes", DEFAULT.bodyBytes),
        unpacked,
        Math.max(unpacked, setting(settings, "max.memory.bytes", DEFAULT.memoryBytes)),
        setting(settings, "max.requests", DEFAULT.inFlight),
        Duration.ofSeconds(setting(settings, "max.seconds", (int) DEFAULT.time.toSeconds())));
  }

  private static int setting(Settings settings, String name, int fallback) {
    return settings.get("cistern.http." + name, Limits::positive).orElse(fallback);
  }

  private static int positive(String text) {
    int value = Integer.parseInt(text);
    Preconditions.checkArgument(value > 0 && value <= 1024 * MIB);
    return value;
  }
}
