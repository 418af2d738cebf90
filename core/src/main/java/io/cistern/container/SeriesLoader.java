package io.cistern.container;

import java.util.List;

/**
 * One import's writes. A value that equals an earlier version is a repeat, and is not stored again.
 * Threads may write at once as long as they write different containers.
 */
public interface SeriesLoader {
  /** How many rows brought something new, and how many did not. */
  record Counts(long stored, long repeated) {}

  /** Returns the id that {@link Version#writer()} shows for the readings of this import. */
  String id();

  /** Stores readings durably, creating and extending their time series as needed. */
  Counts write(List<SeriesWrite> writes);
}
