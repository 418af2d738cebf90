package io.cistern.ingest.readings;

import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.ingest.stage.ParsedBlock;
import io.cistern.ingest.stage.Stage;
import io.cistern.ingest.stage.UtcResolver;
import io.cistern.table.FileFault;
import io.cistern.table.NumberScanner;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Stages the readings of a format that is read on one thread, with lines that count from its start.
 */
final class ReadingSink {
  private final Stage stage;
  private final ParsedBlock out = new ParsedBlock(Stage.PARTITIONS);
  private final NumberScanner number = new NumberScanner();
  private final Map<Column, Integer> ids = new HashMap<>();

  ReadingSink(Stage stage) {
    this.stage = stage;
  }

  /** Starts a reading at the time that was just placed. End it, or {@link #abandon} it. */
  void begin(byte[] sensor, UtcResolver time, long line) {
    out.begin(sensor, 0, sensor.length, time, line);
  }

  /** Adds a number as programs write it, or returns false if a double cannot hold the text. */
  boolean addNumber(Column column, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    boolean held =
        number.scan(bytes, 0, bytes.length, '.') && !number.isGrouped() && !number.isRounded();
    if (held) {
      out.addNumber(id(column), number);
    }
    return held;
  }

  /** Adds a value of a type that a {@link Vector} holds as a word. */
  void addWord(Column column, Object value) {
    Vector one = new Vector("", column.type());
    one.add(value);
    out.addWord(id(column), one.words()[0]);
  }

  void addText(Column column, String text) {
    out.addText(id(column), text);
  }

  void addBytes(int columnId, byte[] value) {
    out.addBytes(columnId, value, 0, value.length);
  }

  private int id(Column column) {
    return ids.computeIfAbsent(column, stage.columns()::idOf);
  }

  void end() {
    out.end();
    out.countRow();
    stage.addIfFull(out);
  }

  void abandon() {
    out.abandon();
  }

  void reject(long line, String cause, String row) {
    out.countRow();
    out.reject(line, cause, row, false);
    stage.addIfFull(out);
  }

  /** Stages what is left, and returns the columns that have values. */
  List<Column> finish() {
    stage.add(out, 0);
    return stage.columns().all();
  }

  /** Returns the column of the marks that billing reads beside a column of values. */
  static Column qualityOf(Column values) {
    return Column.of(values.name() + "_quality", ColumnType.STRING);
  }

  static String notANumber(String what, String text) {
    return "its " + what + " " + FileFault.quote(text) + " is not a number of up to 15 digits";
  }
}
