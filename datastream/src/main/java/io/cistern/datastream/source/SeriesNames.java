package io.cistern.datastream.source;

import java.util.regex.Pattern;

/** What the name of a column or tag says about whether it tells series apart. */
public final class SeriesNames {
  private static final Pattern IDENTITY =
      Pattern.compile(
          "(?i)(sensor|meter|device|channel|site|station|probe|logger|series|variable|param"
              + "|parameter|metric|location|tag)_?(id|no|nr|number|name|code|key)?");
  private static final Pattern REMARK =
      Pattern.compile(
          "(?i)(.*_)?(quality|qc|status|flags?|valid|estimated|minute|hour|day|weekday|month"
              + "|quarter|interval|slot|period)(_.*)?");

  private SeriesNames() {}

  /** Returns whether a name says what was measured, or where, as {@code sensor_id} does. */
  public static boolean isIdentity(String name) {
    return IDENTITY.matcher(name).matches();
  }

  /** Returns whether it names what changes within one series, as {@code quality} or an hour do. */
  public static boolean isRemark(String name) {
    return REMARK.matcher(name).matches();
  }
}
