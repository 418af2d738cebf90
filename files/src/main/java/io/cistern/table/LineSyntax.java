package io.cistern.table;

/** How text in UTF-8 splits into rows. Thread-safe. */
public interface LineSyntax extends TextBlocks.Cutter {
  /** The fault of a row that is longer than {@link FileLimits#ROW_BYTES}. */
  String TOO_LONG =
      "it is longer than the limit of " + (FileLimits.ROW_BYTES >> 20) + " MB for a line";

  @Override
  default int afterLastRow(byte[] text, int length) {
    return afterLastLine(text, length);
  }

  /** Reads a block of whole rows. Its lines count from 1. */
  RowReader rows(byte[] text, int length);

  /** Returns where the last whole line ends in text that goes on, or 0 if none does. */
  static int afterLastLine(byte[] text, int length) {
    for (int i = length - 1; i >= 0; i--) {
      if (text[i] == '\n' || (text[i] == '\r' && i < length - 1)) {
        return i + 1;
      }
    }
    return 0;
  }

  /** Returns the position of the first line break at or after a position, or the length. */
  static int lineEnd(byte[] text, int from, int length) {
    return ByteSearch.cellEnd(text, from, length, (byte) '\n');
  }

  /** Returns the position after the line break at a position. */
  static int afterBreak(byte[] text, int at, int length) {
    boolean pair = at + 1 < length && text[at] == '\r' && text[at + 1] == '\n';
    return Math.min(length, at + (pair ? 2 : 1));
  }
}
