package io.cistern.usage;

import java.time.Instant;
import java.time.ZoneId;

/** Times in reasons and explanations, written so that a meters file accepts them. */
public final class LocalTimes {
  private LocalTimes() {}

  public static String show(Instant time, ZoneId zone) {
    return time.atZone(zone).toOffsetDateTime().toString();
  }
}
