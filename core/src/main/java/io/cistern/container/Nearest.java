package io.cistern.container;

/** Which neighbour of an instant to find. */
public enum Nearest {
  AT_OR_BEFORE,
  BEFORE,
  AT_OR_AFTER,
  AFTER
}
