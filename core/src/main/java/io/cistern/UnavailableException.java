package io.cistern;

/** HBase or another server did not answer. The call may be tried again. */
public class UnavailableException extends CisternException {
  public UnavailableException(String message, Throwable cause) {
    super(message, cause);
  }
}
