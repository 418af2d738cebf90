package io.cistern;

/** Stored data that is damaged, or was written by a newer Cistern. The message says where. */
public final class CorruptStoreException extends CisternException {
  public CorruptStoreException(String message) {
    super(message);
  }

  public CorruptStoreException(String message, Throwable cause) {
    super(message, cause);
  }
}
