package io.cistern.ingest.columns;

import com.google.common.primitives.Booleans;
import com.google.common.primitives.Longs;
import io.cistern.column.ColumnType;
import io.cistern.ingest.stage.TypedText;
import io.cistern.table.Cells;
import io.cistern.table.NumberScanner;
import java.nio.charset.StandardCharsets;

/** What the cells of one column show about its type and its decimal mark. */
public final class ColumnEvidence {
  private final NumberScanner scanner = new NumberScanner();
  private long numbers;
  private long quotedNumbers;
  private long booleans;
  private long texts;
  private long points;
  private long commas;
  private boolean padded;
  private long longWholes;
  private long amounts;
  private boolean fractions;
  private boolean beyondLong;
  private String eitherWay = "";
  private String firstText = "";

  public void see(byte[] text, int from, int to, Cells.Kind kind) {
    if (from == to) {
      return;
    }
    boolean point = scanner.scan(text, from, to, '.');
    if (point && (kind != Cells.Kind.TEXT || Double.isInfinite(scanner.value()))) {
      seeNumber(text, from, to, kind);
    } else if (point && !scanner.isGrouped() && !scanner.isRounded()) {
      quotedNumbers++;
    } else if (kind == Cells.Kind.TYPED && scanner.scan(text, from, to, ',')) {
      numbers++;
      commas++;
      amounts++;
      fractions = true;
    } else if (!NumberScanner.isMissing(text, from, to)) {
      String word = string(text, from, to);
      if (kind == Cells.Kind.TYPED && TypedText.isBoolean(word)) {
        booleans++;
      } else if (texts++ == 0) {
        firstText = word;
      }
    }
  }

  private void seeNumber(byte[] text, int from, int to, Cells.Kind kind) {
    numbers++;
    double value = scanner.value();
    boolean digitsOnly = scanner.isWhole() && !scanner.isGrouped();
    longWholes += digitsOnly && scanner.isRounded() ? 1 : 0;
    amounts += digitsOnly && Math.abs(value) <= 1 ? 0 : 1;
    fractions |= !digitsOnly;
    beyondLong |=
        digitsOnly && Math.abs(value) >= 0x1p63 && Longs.tryParse(string(text, from, to)) == null;
    padded |= digitsOnly && isPadded(text, from, to);
    if (digitsOnly || kind != Cells.Kind.TYPED) {
      return;
    }
    if (!scanner.scan(text, from, to, ',')) {
      points++;
    } else if (scanner.value() != value && eitherWay.isEmpty()) {
      eitherWay = string(text, from, to);
    }
  }

  private static String string(byte[] text, int from, int to) {
    return new String(text, from, to - from, StandardCharsets.UTF_8);
  }

  /** Returns whether a whole number has a zero in front, as an id may. */
  static boolean isPadded(byte[] text, int from, int to) {
    return to - from > 1 && text[from] == '0';
  }

  public boolean isNumbers() {
    return numbers > 0 && type(true) == ColumnType.DOUBLE;
  }

  boolean isBlank() {
    return numbers + quotedNumbers + booleans + texts == 0;
  }

  /** Returns the type of most cells. The others are faults of their rows. */
  ColumnType type(boolean measure) {
    if (booleans > numbers + texts) {
      return ColumnType.BOOLEAN;
    }
    if (texts + booleans > numbers + (measure ? quotedNumbers : -quotedNumbers)
        || (padded && !measure)) {
      return ColumnType.STRING;
    }
    if (longWholes == 0) {
      return ColumnType.DOUBLE;
    } else if (!fractions && !beyondLong) {
      return ColumnType.LONG;
    }
    // Among quantities, a few such as 2^64 - 1 are a device's error codes. Elsewhere they are ids.
    return (measure || fractions) && 2 * longWholes <= numbers
        ? ColumnType.DOUBLE
        : ColumnType.STRING;
  }

  /** Returns whether the cells are of more than one type. */
  boolean isMixed() {
    return Booleans.countTrue(numbers + quotedNumbers > 0, booleans > 0, texts > 0) > 1;
  }

  /** Returns whether it has true or false, and not as a stray word among amounts beyond 0 and 1. */
  boolean hasFlags() {
    return booleans > 0 && 2 * amounts <= numbers + quotedNumbers + booleans + texts;
  }

  /** Returns how many more cells need a decimal point than need a decimal comma. */
  long lean() {
    return points - commas;
  }

  /** Returns a cell like 1,234 that has another value under each mark, or empty text. */
  String eitherWay() {
    return eitherWay;
  }

  /** Returns whether a column that is text looks as if it was meant to be numbers. */
  boolean resemblesNumbers() {
    return numbers + quotedNumbers > 0
        || firstText.matches("[-+$\u20ac\u00a3]?\\d[\\d.,]*\\s?[^\\d\\s]{0,6}3?");
  }
}
