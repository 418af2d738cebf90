package io.cistern.internal.collection;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What becomes of the values that a row has ever held. It must give the same when done twice. */
public interface Redaction {
  /** Returns what takes the place of a value: the value itself to keep it, or null to erase it. */
  @Nullable Object apply(List<@Nullable Object> key, String column, Object value);
}
