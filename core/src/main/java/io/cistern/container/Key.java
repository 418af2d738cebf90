package io.cistern.container;

import java.util.List;

/** A composite key, or the leading columns of one. */
public record Key(List<Object> parts) {
  public Key {
    parts = List.copyOf(parts);
  }

  public static Key of(Object... parts) {
    return new Key(List.of(parts));
  }
}
