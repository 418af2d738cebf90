package io.cistern.internal.collection;

import com.google.common.base.Strings;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Texts that no other write, by any client, shares: the client's clock in microseconds, a hyphen
 * and this process's id. Those of one process sort in the order in which they were made.
 */
public final class Stamps {
  private static final int RADIX = 36;
  private static final String WRITER = padded(new SecureRandom().nextLong() >>> 8);
  private static final AtomicLong LAST = new AtomicLong();

  private Stamps() {}

  public static String next() {
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    return padded(LAST.updateAndGet(last -> Math.max(last + 1, now))) + "-" + WRITER;
  }

  static String writerOf(String stamp) {
    return stamp.substring(stamp.indexOf('-') + 1);
  }

  private static String padded(long number) {
    return Strings.padStart(Long.toString(number, RADIX), 11, '0');
  }
}
