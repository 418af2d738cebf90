package io.cistern.ingest.readings;

import io.cistern.ingest.stage.UtcResolver;
import io.cistern.table.NumberScanner;
import java.nio.ByteBuffer;

/** Takes the points that a {@link LineParser} finds. Values come by the ids of their columns. */
interface LineSink {
  /** Returns the series that the measurement and tags of a line name: a span of the text. */
  SeriesKeys.Series series(ByteBuffer key);

  /** Starts a point of the series that was asked for last. */
  void begin(SeriesKeys.Series series, UtcResolver time, long line);

  void addNumber(int column, NumberScanner number);

  void addWord(int column, long word);

  void addText(int column, String text);

  /** Finishes the point, which has its series' tags too. */
  void end(SeriesKeys.Series series);

  /** Takes back the point that was begun. */
  void abandon();

  /** Announces a line that is no comment, and returns false to end the parsing before it. */
  boolean nextLine();

  void reject(long line, String cause, String text);
}
