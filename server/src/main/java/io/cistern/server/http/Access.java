package io.cistern.server.http;

/** Who may call a route. */
public enum Access {
  /** Anybody. The route shows no data. */
  OPEN,
  /** Either token. The route reads no customer's data. */
  INGEST,
  /** The full token, or a console session. */
  FULL
}
