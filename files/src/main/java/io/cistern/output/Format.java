package io.cistern.output;

import io.cistern.CisternException;
import java.util.Locale;

/** How records are written. */
public enum Format {
  /** Aligned columns, for people. */
  TABLE,
  /** RFC 4180 with a header and LF line ends. Null is an empty field, empty text a quoted one. */
  CSV,
  /** One array of objects. */
  JSON,
  /** JSON Lines: an object on each line. */
  JSONL;

  /** Returns the format with this name, in any case. */
  public static Format parse(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "table" -> TABLE;
      case "csv" -> CSV;
      case "json" -> JSON;
      case "jsonl", "ndjson" -> JSONL;
      default ->
          throw new CisternException(
              "Cannot write the format " + name + ": choose table, csv, json or jsonl");
    };
  }
}
