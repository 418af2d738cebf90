package io.cistern.query;

import io.cistern.Settings;
import io.cistern.query.syntax.Place;

/** How many rows a query may hold at once, to sort or to group them. Everything else streams. */
record MemoryLimit(int rows) {
  private static final String SETTING = "cistern.query.maxHeldRows";
  private static final int DEFAULT = 2_000_000;

  static MemoryLimit of(Settings settings) {
    return new MemoryLimit(settings.get(SETTING, Integer::parseUnsignedInt).orElse(DEFAULT));
  }

  void check(int held, Place place, String what) {
    if (held > rows) {
      throw place.cannot(
          "hold more than %s %s in memory: narrow the query, or raise %s"
              .formatted(rows, what, SETTING));
    }
  }
}
