package io.cistern.ingest.columns;

/**
 * A row that contradicts what the first rows of its file suggested. Nothing has been stored at that
 * point, so the import looks at the whole file and starts again.
 */
public final class SampleMismatchException extends RuntimeException {
  public SampleMismatchException() {
    super(null, null, false, false);
  }
}
