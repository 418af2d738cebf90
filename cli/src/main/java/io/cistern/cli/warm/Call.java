package io.cistern.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One command line, as a client hands it over. No argument or variable can hold a NUL. */
record Call(
    String context,
    boolean errIsTerminal,
    List<String> arguments,
    Map<String, String> environment) {
  private static final int FIXED = 3;

  byte[] toBytes() {
    List<String> words =
        new ArrayList<>(
            List.of(context, Boolean.toString(errIsTerminal), Integer.toString(arguments.size())));
    words.addAll(arguments);
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      words.add(variable.getKey());
      words.add(variable.getValue());
    }
    return String.join("\0", words).getBytes(UTF_8);
  }

  static Call fromBytes(byte[] bytes) {
    List<String> words = Splitter.on('\0').splitToList(new String(bytes, UTF_8));
    int end = FIXED + Integer.parseInt(words.get(2));
    Map<String, String> environment = new HashMap<>();
    for (int i = end; i < words.size(); i += 2) {
      environment.put(words.get(i), words.get(i + 1));
    }
    return new Call(
        words.get(0), Boolean.parseBoolean(words.get(1)), words.subList(FIXED, end), environment);
  }
}
