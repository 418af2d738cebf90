package io.cistern.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Utf8;
import io.cistern.container.Store;
import io.cistern.keyvalue.Item;
import io.cistern.keyvalue.KeyValueStore;
import io.cistern.keyvalue.Value;
import io.cistern.output.TerminalText;
import io.cistern.output.ValueText;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The shell's verbs on one key-value store, which only a put creates. */
final class KeyValueVerbs {
  private final Store store;
  private final String name;
  private final PrintWriter out;
  private @Nullable KeyValueStore opened;

  KeyValueVerbs(Store store, String name, PrintWriter out) {
    this.store = store;
    this.name = name;
    this.out = out;
  }

  void put(String key, JsonNode value) {
    open().put(key, value.isTextual() ? Value.text(value.textValue()) : new Value.Document(value));
  }

  void get(String key) {
    print(
        existing().flatMap(items -> items.get(key)).map(item -> show(item.value())).orElse("null"));
  }

  void getAll(List<String> keys) {
    for (Item item : existing().map(items -> items.getAll(keys)).orElse(List.of())) {
      print(TextNode.valueOf(item.key().toString()) + " => " + show(item.value()));
    }
  }

  void delete(String key) {
    existing().ifPresent(items -> items.delete(key));
  }

  private KeyValueStore open() {
    if (opened == null) {
      opened = KeyValueStore.open(store, name);
    }
    return opened;
  }

  private Optional<KeyValueStore> existing() {
    return opened != null || store.containers().find(name).isPresent()
        ? Optional.of(open())
        : Optional.empty();
  }

  private void print(String line) {
    out.print(TerminalText.oneLine(line) + "\n");
  }

  private static String show(Value value) {
    if (value instanceof Value.Document document) {
      return document.json().toString();
    }
    byte[] bytes = ((Value.Bytes) value).bytes();
    return Utf8.isWellFormed(bytes)
        ? TextNode.valueOf(new String(bytes, UTF_8)).toString()
        : "base64:" + ValueText.of(bytes);
  }
}
