package io.cistern.aggregate;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import io.cistern.CisternException;
import java.util.Arrays;

/** One number that sums up many values. {@link Summary} calculates them. */
public enum Aggregate {
  MIN,
  MAX,
  SUM,
  COUNT,
  MEAN,
  VARIANCE_SAMPLE,
  VARIANCE_POPULATION,
  STDDEV_SAMPLE,
  STDDEV_POPULATION,
  /** The area under straight lines between the values, divided by the time that they span. */
  TIME_WEIGHTED_MEAN;

  /** Returns the aggregate with this name, in any case, with hyphens or underscores. */
  public static Aggregate parse(String name) {
    return Enums.getIfPresent(Aggregate.class, Ascii.toUpperCase(name).replace('-', '_'))
        .toJavaUtil()
        .orElseThrow(
            () ->
                new CisternException(
                    "Cannot aggregate by '"
                        + name
                        + "': use one of "
                        + Ascii.toLowerCase(Arrays.toString(values()))));
  }
}
