package io.cistern;

/** A failure whose message is fit to show to a user as it stands, without a stack trace. */
public class CisternException extends RuntimeException {
  public CisternException(String message) {
    super(message);
  }

  public CisternException(String message, Throwable cause) {
    super(message, cause);
  }
}
