package io.cistern.usage;

/** Reasons that both kinds of meter share. */
final class Problems {
  private Problems() {}

  static String noReading(MeterSpan source) {
    return "no reading from "
        + LocalTimes.show(source.span().from(), source.zone())
        + " to "
        + LocalTimes.show(source.span().to(), source.zone())
        + ". Check the meter and import its readings, or end its link with meters import";
  }
}
