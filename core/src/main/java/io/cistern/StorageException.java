package io.cistern;

/**
 * The store's own storage failed: HBase is down, or will not serve a table. That says nothing about
 * the data, so it must fail the work in hand and never be recorded as a result, as a wrong formula
 * or an older database that is down may be.
 */
public class StorageException extends UnavailableException {
  public StorageException(String message, Throwable cause) {
    super(message, cause);
  }
}
