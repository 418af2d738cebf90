package io.cistern.server.http;

import io.cistern.CisternException;
import java.util.Locale;

/** A failure that knows its status code. */
public final class HttpFailure extends CisternException {
  private final int status;

  public HttpFailure(int status, String message) {
    super(message);
    this.status = status;
  }

  public int status() {
    return status;
  }

  static HttpFailure tooLarge(String what, long limit, String unit) {
    return new HttpFailure(
        413, String.format(Locale.ROOT, "Cannot %s: the limit is %,d %s", what, limit, unit));
  }
}
