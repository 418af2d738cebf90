package io.cistern.storage;

import java.util.List;

/** A table and its column families. */
public record TableSpec(String name, List<Family> families) {
  /** A version count that keeps every version. */
  public static final int ALL_VERSIONS = Integer.MAX_VALUE;

  /** A column family. Compress it unless its values are packed already. */
  public record Family(String name, int versions, boolean compressed) {}
}
