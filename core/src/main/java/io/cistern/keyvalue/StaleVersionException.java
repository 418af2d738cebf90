package io.cistern.keyvalue;

import io.cistern.CisternException;

/** A versioned put or delete that was refused, because the item has changed since it was read. */
public final class StaleVersionException extends CisternException {
  StaleVersionException(String message) {
    super(message);
  }
}
