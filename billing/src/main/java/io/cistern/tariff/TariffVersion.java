package io.cistern.tariff;

import java.time.LocalDate;
import java.util.regex.Pattern;

/**
 * A stored tariff, as plain data.
 *
 * @param effective the first day on which it applies; {@link Tariffs#ALWAYS} if its file names none
 * @param id a hash of the text, by which a bill names what it used
 */
public record TariffVersion(String name, LocalDate effective, String id, String text) {
  /** Version 0.1.0 took these no-break spaces for plain ones, and stored them. */
  private static final Pattern STORED_SPACE =
      Pattern.compile("(?m)(?:^|\\G|(?<=:))[ \\t-]*\\u00a0");

  /** Compiles it. Keep the result: it is meant to price many accounts. */
  public Tariff parse() {
    return Tariff.parse(
        "tariff " + name,
        STORED_SPACE.matcher(text).replaceAll(run -> run.group().replace('\u00a0', ' ')));
  }
}
