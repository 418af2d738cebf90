package io.cistern.ingest.columns;

import io.cistern.column.CellValues;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.ingest.stage.ColumnIds;
import io.cistern.ingest.stage.ParsedBlock;
import io.cistern.ingest.stage.TypedText;
import io.cistern.table.Cells;
import io.cistern.table.FileFault;
import io.cistern.table.NumberScanner;
import java.util.function.Consumer;

/** Turns the cells of one column into values. Use it from one thread. */
public final class CellParser {
  /** What a Campbell Scientific logger writes where its two-byte numbers have no value. */
  private static final double LOGGER_MISSING = -7999;

  /** What a cell held. */
  enum Outcome {
    VALUE,
    MISSING,
    BAD
  }

  private final ColumnLayout.Value value;
  private final int cell;
  private final int id;
  private final ColumnType type;
  private final TimeColumns time;
  private final boolean complete;
  private final boolean logger;
  private final Consumer<String> rounded;
  private final NumberScanner number = new NumberScanner();
  private boolean hasRounded;

  CellParser(ColumnLayout.Value value, int id, ColumnLayout layout, Consumer<String> rounded) {
    this.value = value;
    this.cell = value.cell();
    this.id = id;
    this.type = value.column().type();
    this.time = layout.time();
    this.complete = layout.complete();
    this.logger = layout.header().logger().isPresent();
    this.rounded = rounded;
  }

  public static String roundedNote(String column) {
    return "Some numbers in the column "
        + FileFault.quote(column)
        + " have more digits than a double holds, and are stored as the nearest one.";
  }

  /** Adds the cell's value, if it has one, to the reading that has been begun. */
  Outcome parse(Cells row, ParsedBlock out) {
    if (row.isEmpty(cell)
        && (Vector.holdsWords(type) || logger || time.kindOf(row, cell) != Cells.Kind.TEXT)) {
      return Outcome.MISSING;
    }
    Outcome outcome =
        switch (type) {
          case DOUBLE -> parseNumber(row, out);
          case STRING -> parseText(row, out);
          default -> parseOther(row, out);
        };
    if (outcome == Outcome.BAD && mayBeText(row)) {
      restartUnlessAllRowsSeen();
    }
    return outcome;
  }

  /** Returns whether a cell of another type would make its column text: see {@link #isFlag}. */
  private boolean mayBeText(Cells row) {
    return !value.declared()
        && !value.measure()
        && isFlag(
            value.column().name(),
            type == ColumnType.BOOLEAN || TypedText.isBoolean(row.text(cell)));
  }

  /**
   * Returns whether a column is a flag or a remark, which makers write in many ways. Where those
   * are mixed it is text, so that it costs no reading.
   */
  static boolean isFlag(String name, boolean hasBooleans) {
    return hasBooleans || ColumnNames.isRemark(name);
  }

  boolean isMissing(Cells row) {
    return NumberScanner.isMissing(row.bytes(), row.start(cell), row.end(cell));
  }

  private Outcome parseNumber(Cells row, ParsedBlock out) {
    Cells.Kind kind = row.kind(cell);
    if (!number.scan(
        row.bytes(),
        row.start(cell),
        row.end(cell),
        kind == Cells.Kind.NUMBER ? '.' : value.mark())) {
      return notNumber(row, out);
    }
    if (logger && number.value() == LOGGER_MISSING) {
      return Outcome.MISSING;
    }
    if (number.isRounded() && number.isWhole() && !value.declared()) {
      restartUnlessAllRowsSeen();
      return Outcome.BAD;
    }
    if ((number.isGrouped() && !value.markKnown())
        || (value.blank() && time.kindOf(row, cell) == Cells.Kind.TEXT)
        || (!value.measure()
            && number.isWhole()
            && ColumnEvidence.isPadded(row.bytes(), row.start(cell), row.end(cell)))) {
      restartUnlessAllRowsSeen();
    }
    if (number.isRounded() && !hasRounded && !value.declared()) {
      hasRounded = true;
      rounded.accept(value.column().name());
    }
    out.addNumber(id, number);
    return Outcome.VALUE;
  }

  private Outcome notNumber(Cells row, ParsedBlock out) {
    if (value.declared()) {
      return parseOther(row, out);
    }
    if (NumberScanner.isMissing(row.bytes(), row.start(cell), row.end(cell))) {
      return Outcome.MISSING;
    }
    if (value.blank() || (!value.markKnown() && NumberScanner.isNumber(row.text(cell)))) {
      restartUnlessAllRowsSeen();
    }
    return Outcome.BAD;
  }

  private Outcome parseText(Cells row, ParsedBlock out) {
    if (isPlain(row)) {
      out.addBytes(id, row.bytes(), row.start(cell), row.end(cell));
      return Outcome.VALUE;
    }
    String text = row.plainText(cell);
    if (logger && (text.equals("NAN") || text.equals("NA"))) {
      return Outcome.MISSING;
    }

    out.addText(id, text);
    return Outcome.VALUE;
  }

  /**
   * Returns whether a cell can be copied as it is: it has no spreadsheet's apostrophe, nor is NAN.
   */
  private boolean isPlain(Cells row) {
    if (row.isEmpty(cell)) {
      return false;
    }
    byte first = row.bytes()[row.start(cell)];
    return first != '\'' && first != 'N';
  }

  private Outcome parseOther(Cells row, ParsedBlock out) {
    Object parsed = TypedText.parse(type, row.text(cell));
    if (parsed == null) {
      if (!value.declared()
          && NumberScanner.isMissing(row.bytes(), row.start(cell), row.end(cell))) {
        return Outcome.MISSING;
      }
      return Outcome.BAD;
    }
    if (Vector.holdsWords(type)) {
      Vector one = new Vector("", type);
      one.add(parsed);
      out.addWord(id, one.words()[0]);
    } else {
      byte[] bytes = CellValues.encode(type, parsed);
      out.addBytes(id, bytes, 0, bytes.length);
    }
    return Outcome.VALUE;
  }

  private void restartUnlessAllRowsSeen() {
    if (!complete) {
      throw new SampleMismatchException();
    }
  }

  /** Returns why the row's cell was {@link Outcome#BAD}. */
  String fault(Cells row) {
    String text = row.text(cell);
    String where =
        FileFault.quote(text) + " in the column " + FileFault.quote(value.column().name());

    if (type != ColumnType.DOUBLE) {
      return where + " is not of its type, " + ColumnIds.typeName(type);
    }
    if (!NumberScanner.isNumber(text)) {
      return where + " is not a number";
    }
    return number.scan(row.bytes(), row.start(cell), row.end(cell), value.mark())
        ? where + " has more digits than a number holds: pass [option text-column] to keep them"
        : where + " is not a number with a decimal " + (value.mark() == ',' ? "comma" : "point");
  }
}
