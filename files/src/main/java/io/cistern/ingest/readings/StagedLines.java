package io.cistern.ingest.readings;

import io.cistern.ingest.stage.ParsedBlock;
import io.cistern.ingest.stage.UtcResolver;
import io.cistern.table.NumberScanner;
import java.nio.ByteBuffer;

/** Stages line protocol as the rows of any other file are. */
record StagedLines(SeriesKeys keys, ParsedBlock out) implements LineSink {
  @Override
  public SeriesKeys.Series series(ByteBuffer key) {
    return keys.find(key);
  }

  @Override
  public void begin(SeriesKeys.Series series, UtcResolver time, long line) {
    out.begin(series.sensor(), 0, series.sensor().length, time, line);
  }

  @Override
  public void addNumber(int column, NumberScanner number) {
    out.addNumber(column, number);
  }

  @Override
  public void addWord(int column, long word) {
    out.addWord(column, word);
  }

  @Override
  public void addText(int column, String text) {
    out.addText(column, text);
  }

  @Override
  public void end(SeriesKeys.Series series) {
    for (int i = 0; i < series.tagIds().length; i++) {
      byte[] value = series.tagValues().get(i);
      out.addBytes(series.tagIds()[i], value, 0, value.length);
    }
    out.end();
  }

  @Override
  public void abandon() {
    out.abandon();
  }

  @Override
  public boolean nextLine() {
    out.countRow();
    return true;
  }

  @Override
  public void reject(long line, String cause, String text) {
    out.reject(line, cause, text, false);
  }
}
