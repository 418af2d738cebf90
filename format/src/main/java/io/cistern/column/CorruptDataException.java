package io.cistern.column;

/** Stored bytes that cannot be decoded: damaged, or written in a newer format. */
public final class CorruptDataException extends RuntimeException {
  public CorruptDataException(String problem, int offset) {
    super(problem + " at byte " + offset);
  }
}
