package io.cistern.usage;

import io.cistern.column.Nanos;
import java.time.Instant;
import java.time.ZoneId;

/** Times in reasons and explanations, written so that a meters file accepts them. */
public final class LocalTimes {
  private LocalTimes() {}

  public static String show(Instant time, ZoneId zone) {
    return time.atZone(zone).toOffsetDateTime().toString();
  }

  static String show(long nanos, ZoneId zone) {
    return show(Nanos.toInstant(nanos), zone);
  }
}
