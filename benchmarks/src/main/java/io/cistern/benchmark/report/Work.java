package io.cistern.benchmark.report;

import java.util.ArrayList;
import java.util.List;

/** A line of the table, with its target. */
public enum Work {
  BILL("Whole bill run, against a bare sum per meter", Unit.SECONDS, 10),
  IMPORT("Import from CSV, against peers fed from memory", Unit.READINGS_PER_SECOND, 15),
  SIZE("Size on disk", Unit.BYTES_PER_READING, 4, 2.0),
  MONTH("One meter's month", Unit.MILLISECONDS, 5),
  FEED("Live feed, a reading for each meter at a time", Unit.READINGS_PER_SECOND, 1.5),
  READING_GET("One reading by its time", Unit.MILLISECONDS, 1 / 1.3),
  COLLECTION_GET("Collection get", Unit.MILLISECONDS, 1 / 1.3),
  COLLECTION_PUT("Collection put", Unit.MILLISECONDS, 1 / 1.3),
  KEY_VALUE_GET("Key-value get", Unit.MILLISECONDS, 1 / 1.3),
  KEY_VALUE_PUT("Key-value put", Unit.MILLISECONDS, 1 / 1.3),
  BY_TIME_IMPORT("Import of a CSV sorted by time", Unit.SECONDS, 1 / 2.0),
  BY_TIME_SIZE("Size of a CSV sorted by time", Unit.BYTES_PER_READING, 1 / 2.0),
  HISTORY("One month's bills with 12 months stored", Unit.SECONDS, 1 / 1.3),
  PACKED("Bills of a live-fed month, packed", Unit.SECONDS, 1 / 1.3),
  SCALE_IMPORT("Import at ten times the meters", Unit.NANOSECONDS_PER_READING, 1),
  SCALE_BILL("Bill run at ten times the meters", Unit.NANOSECONDS_PER_READING, 1),
  ACCOUNTS(
      "Bill run of daily reads at ten times the accounts", Unit.MICROSECONDS_PER_ACCOUNT, 1 / 1.3),
  APPROVE("Approving a draft, with its Avro file", Unit.SECONDS, 10),
  APPROVE_ONLY("Approving a draft, until its bills count", Unit.SECONDS, 10),
  BULK("Bulk load, against an import of the same files", Unit.SECONDS, 0),
  SNAPSHOT_SCAN("A bill run's scan of the readings", Unit.SECONDS, 0),
  SNAPSHOT_LIVE("The slowest read of a meter's month during that scan", Unit.MILLISECONDS, 0),
  REAL_FILE("A real file, packed", Unit.BYTES, 1),
  COMMAND_STARTED("A command against a started store", Unit.SECONDS, 0, 1.5),
  COMMAND_STOPPED("A command with no store started", Unit.SECONDS, 0, 7),
  COMMAND_HELP("`--help`", Unit.SECONDS, 0, 0.4),
  CALL("Other calls", Unit.SECONDS, 0);

  final String title;
  final Unit unit;

  /** How many times better than the best of the others Cistern should be. */
  final double advantage;

  /** The most that Cistern's own figure should be. */
  final double limit;

  Work(String title, Unit unit, double advantage) {
    this(title, unit, advantage, Double.POSITIVE_INFINITY);
  }

  Work(String title, Unit unit, double advantage, double limit) {
    this.title = title;
    this.unit = unit;
    this.advantage = advantage;
    this.limit = limit;
  }

  String target() {
    List<String> parts = new ArrayList<>();
    if (advantage > 1) {
      parts.add(Unit.show(advantage) + "× better");
    } else if (advantage > 0) {
      parts.add(advantage == 1 ? "no worse" : "within " + Unit.show(1 / advantage) + "×");
    }
    if (Double.isFinite(limit)) {
      parts.add("at most " + Unit.show(limit));
    }
    return String.join(", ", parts);
  }
}
