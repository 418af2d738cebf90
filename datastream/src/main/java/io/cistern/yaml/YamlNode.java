package io.cistern.yaml;

import io.cistern.CisternException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A value in a YAML or JSON file, which knows where it stands. Scalars stay text as written. */
public sealed interface YamlNode {
  /** A line of a file. */
  record Place(String file, int line) {
    CisternException refusal(String cause) {
      return new CisternException("Cannot read " + this + ": " + cause);
    }

    @Override
    public String toString() {
      return file + ", line " + line;
    }
  }

  /** A scalar. A null is empty text. */
  record Scalar(Place place, String value) implements YamlNode {}

  /** A list. */
  record Sequence(Place place, List<YamlNode> values) implements YamlNode {}

  /** Keys with values, in the file's order. */
  record Mapping(Place place, Map<String, YamlNode> values) implements YamlNode {}

  /** Returns where it is; for the value of a key, where that key is. */
  Place place();

  /** Returns an error that names the file and the line. */
  default CisternException refusal(String cause) {
    return place().refusal(cause);
  }

  default boolean isBlank() {
    return this instanceof Scalar scalar && scalar.value.isBlank();
  }

  /** Returns the stripped text of a scalar, and refuses anything else. */
  default String text() {
    if (this instanceof Scalar scalar) {
      return scalar.value.strip();
    }
    throw refusal("expected a single value, not a list or keys");
  }

  /** Returns the items of a list. Any other value stands for a list of one. */
  default List<YamlNode> items() {
    return this instanceof Sequence list ? list.values : isBlank() ? List.of() : List.of(this);
  }

  /** Returns the keys and values of a mapping, and refuses anything else. */
  default Map<String, YamlNode> entries() {
    if (this instanceof Mapping mapping) {
      return mapping.values;
    }
    throw refusal("expected keys with values, such as 'name: value'");
  }

  /** Returns the keys and values of a mapping, or of all the mappings in a list. */
  default Map<String, YamlNode> pairs() {
    Map<String, YamlNode> pairs = new LinkedHashMap<>();
    for (YamlNode item : items()) {
      item.entries()
          .forEach(
              (key, value) -> {
                if (pairs.put(key, value) != null) {
                  throw value.refusal("the key '" + key + "' is repeated");
                }
              });
    }
    return pairs;
  }

  /** Returns the value of a key, unless it is absent or blank. */
  default Optional<YamlNode> find(String key) {
    return Optional.ofNullable(entries().get(key)).filter(value -> !value.isBlank());
  }

  default YamlNode require(String key) {
    return find(key).orElseThrow(() -> refusal("'" + key + "' is missing"));
  }

  /** Refuses any other key, which is most likely misspelt. */
  default void allowOnly(List<String> keys) {
    entries()
        .forEach(
            (key, value) -> {
              if (!keys.contains(key)) {
                throw value.refusal("'" + key + "' is not one of " + String.join(", ", keys));
              }
            });
  }
}
