package io.cistern.usage;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.FormatMethod;
import io.cistern.account.Meter;
import java.util.Locale;

/**
 * Why an account cannot be billed.
 *
 * @param advice what was found and what to do about it
 */
public record Hold(Code code, String advice) {
  /** The queue that a hold belongs in. Bills store a code by its {@link #label}. */
  public enum Code {
    NO_METER,
    LINK,
    SHARED_SENSOR,
    PERIOD_OVERLAP,
    BOUNDARY,
    TARIFF,
    UNKNOWN_SENSOR,
    UNREADABLE,
    UNIT,
    KIND,
    DAY_COUNTER,
    NO_READING,
    NO_OPENING_READ,
    NO_CLOSING_READ,
    MISSING,
    SILENT,
    EXTRA_READINGS,
    MAX_FLOW,
    OUTLIER,
    REGISTER_FELL,
    ROLLOVER,
    NEGATIVE,
    DEDUCT,
    /** A hold of format 1, which had no codes. */
    UNCODED;

    /** Returns the name that output uses, such as {@code no_closing_read}. */
    public String label() {
      return Ascii.toLowerCase(name());
    }
  }

  @FormatMethod
  public static Hold of(Code code, String format, Object... values) {
    return new Hold(code, String.format(Locale.ROOT, format, values));
  }

  /** Returns the hold with the sensor that it concerns named first. */
  public Hold about(Meter meter) {
    return new Hold(code, "Sensor " + meter.sensorId() + ": " + advice);
  }
}
