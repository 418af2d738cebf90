package io.cistern.tariff;

import java.time.LocalDate;

/**
 * A stored tariff, as plain data.
 *
 * @param effective the first day on which it applies; {@link Tariffs#ALWAYS} if its file names none
 * @param id a hash of the text, by which a bill names what it used
 */
public record TariffVersion(String name, LocalDate effective, String id, String text) {
  /** Compiles it. Keep the result: it is meant to price many accounts. */
  public Tariff parse() {
    return Tariff.parse("tariff " + name, text);
  }
}
