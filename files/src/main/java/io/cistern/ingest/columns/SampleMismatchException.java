package io.cistern.ingest.columns;

/**
 * A row contradicts what was concluded from the first rows of its file, such as 13/01/2026 after
 * dates that all read as month first. Nothing has been stored at that point, so the import looks at
 * the whole file and starts again.
 */
public final class SampleMismatchException extends RuntimeException {
  public SampleMismatchException() {
    super(null, null, false, false);
  }
}
