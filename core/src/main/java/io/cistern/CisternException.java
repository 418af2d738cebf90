package io.cistern;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.base.Throwables;
import java.io.IOException;

/** A failure whose message is fit to show to a user as it stands, without a stack trace. */
public class CisternException extends RuntimeException {
  public CisternException(String message) {
    super(message);
  }

  public CisternException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Returns whether a server or a disk is at fault, rather than what the caller asked for. */
  public final boolean isStoreSide() {
    return this instanceof UnavailableException
        || this instanceof CorruptStoreException
        || Throwables.getCausalChain(this).stream()
            // Jackson reports text that it cannot parse with a kind of IOException.
            .anyMatch(
                cause -> cause instanceof IOException && !(cause instanceof JacksonException));
  }
}
