package io.cistern.aggregate;

/** What a sample is worth at an instant that has no reading. */
public enum Fill {
  /** The value on the straight line between its two neighbours; none if it lacks either. */
  LINEAR,
  /** The value of the reading before it. */
  PREVIOUS,
  /** Nothing: only exact hits count. */
  NONE
}
