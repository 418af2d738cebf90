package io.cistern.ingest.stage;

import io.cistern.column.Nanos;
import io.cistern.table.FileFault;
import io.cistern.table.TimeScanner;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Places times on the UTC line, and keeps the last one. A local time in the hour that a clock
 * change repeats gets the first offset and a mark; {@link RepeatedHourRows} settles it later.
 */
public final class UtcResolver {
  private static final long MIN = Nanos.MIN.getEpochSecond();
  private static final long MAX = Nanos.MAX.getEpochSecond();

  private final Optional<ZoneId> zone;
  private long seconds;
  private int nanos;
  private boolean repeated;

  // Local times from steadyFrom up to steadyTo all have this one offset.
  private long steadyFrom;
  private long steadyTo;
  private int offset;

  public UtcResolver(Optional<ZoneId> zone) {
    this.zone = zone;
  }

  /** Returns the fault of a file that has a local time, where no zone is named. */
  static FileFault needsZone(String time) {
    return new FileFault(
        "times like "
            + FileFault.quote(time)
            + " have no offset: pass [option zone], such as [option zone] Europe/Madrid or [option zone] +01:00");
  }

  /** Places the time that a scanner has read, and returns why not if it cannot. */
  public @Nullable String place(TimeScanner time) throws FileFault {
    return time.isLocal()
        ? placeLocal(time.seconds(), time.nanos())
        : place(time.seconds(), time.nanos());
  }

  /** Places a time on the wall clock, in seconds since 1970, and returns why not if it cannot. */
  public @Nullable String placeLocal(long local, int fraction) throws FileFault {
    if (local >= steadyFrom && local < steadyTo) {
      return place(local - offset, fraction);
    }
    LocalDateTime wall = LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC);
    ZoneRules rules = zone.orElseThrow(() -> needsZone(wall.toString())).getRules();
    ZoneOffsetTransition change = rules.getTransition(wall);
    if (change == null) {
      offset = rules.getOffset(wall).getTotalSeconds();
      ZoneOffsetTransition last =
          rules.previousTransition(Instant.ofEpochSecond(local - offset + 1));
      ZoneOffsetTransition next = rules.nextTransition(Instant.ofEpochSecond(local - offset));
      steadyFrom =
          last == null
              ? Long.MIN_VALUE
              : last.toEpochSecond() + Math.max(offset, last.getOffsetBefore().getTotalSeconds());
      steadyTo =
          next == null
              ? Long.MAX_VALUE
              : next.toEpochSecond() + Math.min(offset, next.getOffsetAfter().getTotalSeconds());
      return place(local - offset, fraction);
    }
    if (change.isGap()) {
      return "the time %s does not exist in %s, where clocks skip it; if the logger keeps standard time, pass [option zone] %s"
          .formatted(wall, zone.get(), change.getOffsetBefore());
    }
    String fault = place(local - change.getOffsetBefore().getTotalSeconds(), fraction);
    repeated = true;
    return fault;
  }

  /** Places a time in UTC, and returns why not if it cannot. */
  public @Nullable String place(long utcSeconds, int newNanos) {
    seconds = utcSeconds;
    nanos = newNanos;
    repeated = false;
    return utcSeconds >= MIN && utcSeconds < MAX
        ? null
        : "its time is outside the years 1678 to 2261";
  }

  /**
   * Moves the time that was placed by a span of elapsed time, as from an interval's end to its
   * start.
   */
  public @Nullable String shift(long elapsedSeconds) {
    boolean wasRepeated = repeated;
    String fault = place(seconds + elapsedSeconds, nanos);
    repeated = wasRepeated;
    return fault;
  }

  public long seconds() {
    return seconds;
  }

  public int nanos() {
    return nanos;
  }

  public boolean isRepeated() {
    return repeated;
  }
}
