package io.cistern;

/** A container, account, bill or other named thing that does not exist. */
public final class NotFoundException extends CisternException {
  public NotFoundException(String message) {
    super(message);
  }

  public NotFoundException(String message, Throwable cause) {
    super(message, cause);
  }
}
