package io.cistern;

import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;

/** The items of one inner cursor after another, with at most one of them open. */
final class FlatCursor<T, U> implements Cursor<U> {
  private final Cursor<T> outer;
  private final Function<? super T, Cursor<U>> expand;
  private Cursor<U> inner = Cursor.of(List.of());

  FlatCursor(Cursor<T> outer, Function<? super T, Cursor<U>> expand) {
    this.outer = outer;
    this.expand = expand;
  }

  @Override
  public boolean hasNext() {
    while (!inner.hasNext()) {
      if (!outer.hasNext()) {
        return false;
      }
      inner.close();
      inner = expand.apply(outer.next());
    }
    return true;
  }

  @Override
  public U next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return inner.next();
  }

  @Override
  public void close() {
    try (outer) {
      inner.close();
    }
  }
}
