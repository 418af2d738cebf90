package io.cistern;

/** A write got no answer, so it may or may not have been applied. */
public final class OutcomeUnknownException extends StorageException {
  public OutcomeUnknownException(String message, Throwable cause) {
    super(message, cause);
  }
}
