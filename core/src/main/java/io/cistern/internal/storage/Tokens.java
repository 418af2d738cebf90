package io.cistern.internal.storage;

import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Short random texts that tell one write, or one writer, from every other. */
public final class Tokens {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String PROCESS = random();
  private static final AtomicLong COUNT = new AtomicLong();

  private Tokens() {}

  /** Returns 12 or 13 random letters and digits. */
  public static String random() {
    return Long.toUnsignedString(RANDOM.nextLong() | (1L << 62), Character.MAX_RADIX);
  }

  /** Returns a token that no other call returns, more cheaply than {@link #random()}. */
  public static String next() {
    return PROCESS + "-" + Long.toString(COUNT.incrementAndGet(), Character.MAX_RADIX);
  }
}
