package io.cistern.ingest;

/**
 * A row that contradicts what the first rows of its file suggested. Nothing has been stored at that
 * point, so the import looks at the whole file and starts again.
 */
final class Surprise extends RuntimeException {
  Surprise() {
    super(null, null, false, false);
  }
}
