package io.cistern.usage;

import java.time.Duration;

/** How far beyond its span a meter is read. Each step is taken only if the checks ask for it. */
enum Reach {
  NONE(0),
  /** The shortest month, so that a month's history is in one stored row. */
  MONTH(28),
  YEAR(400),
  ALL(600 * 366);

  private final Duration length;

  Reach(int days) {
    this.length = Duration.ofDays(days);
  }

  Duration length() {
    return length;
  }

  /** Returns the next step if this one falls short of what is wanted, else this one. */
  Reach toward(Reach wanted) {
    return compareTo(wanted) >= 0
        ? this
        : switch (this) {
          case NONE -> MONTH;
          case MONTH -> YEAR;
          case YEAR, ALL -> ALL;
        };
  }
}
