package io.cistern.ingest;

/** Follows an import. It is called from several threads, but by one at a time. */
public interface ImportListener {
  /** Takes a row that is not stored. It is called only once the file as a whole is accepted. */
  void rejected(Rejection rejection);

  /** Takes the share of the work that is done, from 0 to 1. */
  default void progress(double share) {}

  /** Is told that the file has been read and accepted, just before its readings are written. */
  default void accepted(String sha256, String format) {}
}
