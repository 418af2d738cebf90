package io.cistern.table;

import io.cistern.CisternException;

/** A file cannot be read as a whole. Nothing of it has been stored. */
public final class UnreadableFileException extends CisternException {
  UnreadableFileException(String message, Throwable cause) {
    super(message, cause);
  }
}
