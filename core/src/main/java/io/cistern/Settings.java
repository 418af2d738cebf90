package io.cistern;

import java.time.DateTimeException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The {@code cistern.*} properties that a store was opened with. Immutable. */
public final class Settings {
  public static final Settings NONE = new Settings(Map.of());

  private final Map<String, String> values;

  public Settings(Map<String, String> values) {
    this.values = Map.copyOf(values);
  }

  /** Returns a property's trimmed text, unless it is absent or blank. */
  public Optional<String> get(String name) {
    return Optional.ofNullable(values.get(name)).map(String::strip).filter(v -> !v.isEmpty());
  }

  /** Returns a parsed property. A value that the parser refuses is an error that names it. */
  public <T> Optional<T> get(String name, Function<String, T> parser) {
    try {
      return get(name).map(parser);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new CisternException("Cannot use the setting " + name + ": " + values.get(name), e);
    }
  }

  /** Returns every property. Some are passwords: never log or store the result. */
  public Map<String, String> asMap() {
    return values;
  }
}
