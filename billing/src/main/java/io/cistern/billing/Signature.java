package io.cistern.billing;

import io.cistern.CisternException;

/**
 * Who made a decision, and why.
 *
 * @param reason may be empty, except where a person changes what is owed
 */
public record Signature(String by, String reason) {
  /** The most characters in a name or a reason. */
  public static final int MAX_LENGTH = 2000;

  public Signature {
    by = by.strip();
    reason = reason.strip();
    if (by.length() > MAX_LENGTH || reason.length() > MAX_LENGTH) {
      throw new CisternException(
          "Cannot record a name or a reason of over " + MAX_LENGTH + " characters");
    }
  }

  /** Returns that of the user who runs this process. */
  public static Signature ofThisUser(String reason) {
    return new Signature(System.getProperty("user.name", ""), reason);
  }

  /** Returns it with a reason that first names what the decision is about. */
  public Signature about(String subject) {
    return new Signature(by, reason.isEmpty() ? subject : subject + ": " + reason);
  }

  /** Fails unless it gives a reason. */
  public Signature withReasonFor(String action) {
    if (reason.isEmpty()) {
      throw new CisternException("Cannot " + action + " without a reason");
    }
    return this;
  }
}
