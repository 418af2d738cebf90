package io.cistern.column;

import org.jspecify.annotations.Nullable;

/** A geometry, as well-known text such as {@code POINT (1 2)}. */
public final class Wkt {
  private final String text;

  private Wkt(String text) {
    this.text = text;
  }

  /** Wraps the text. It is checked when it is stored. */
  public static Wkt of(String text) {
    return new Wkt(text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Wkt && text.equals(((Wkt) other).text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
