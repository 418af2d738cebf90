package io.cistern.internal.series;

import io.cistern.TimeRange;
import java.util.List;

/**
 * What a revert did to one series.
 *
 * @param taken the readings that are gone, or are as they were before the import
 * @param left those that a later write had replaced or confirmed
 * @param times spans that hold all that were taken, in order; each begins and ends with one
 */
public record RevertedReadings(String container, long taken, long left, List<TimeRange> times) {}
