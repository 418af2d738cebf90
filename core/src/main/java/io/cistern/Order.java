package io.cistern;

/** The direction of a scan, by key or by time. */
public enum Order {
  ASCENDING,
  DESCENDING
}
