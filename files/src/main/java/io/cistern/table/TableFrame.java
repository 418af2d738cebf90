package io.cistern.table;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells a table's data from what people put around it: titles, the header, comments, the headers of
 * files that were joined, and a footer. Every table has a key column, which is the time in readings
 * and the id in accounts.
 *
 * @param header the header's cells; empty if there is none
 */
public record TableFrame(TextRow header, int keyColumn) {
  private static final int SEARCHED_COLUMNS = 1000;
  private static final int RANKS = 8;
  private static final Pattern BARE_TOTAL =
      Pattern.compile(
          "(?iu)(grand )?\\p{L}+(\\s*:.*|[^\\p{L}]*((number |count )?(of )?(account|meter|row|record|customer|line)s?[^\\p{L}]*)?)");
  private static final Pattern FIGURES = Pattern.compile("-?\\d[\\d\\s.,:/TZ+-]*");

  /** How one kind of table shows its key column. */
  public interface KeyRule {
    /** Returns how surely a cell of the sample names the key column, from 0 (not at all) to 7. */
    int rank(int row, int column);

    /** Returns whether a row below a likely header is data, so that no better header can follow. */
    default boolean endsSearch(TableFrame best, TextRow row) {
      return true;
    }
  }

  /** What a row below the header is. */
  public enum Role {
    /** An empty row or a comment. */
    NOTHING,
    REPEATED_HEADER,
    /** Words or totals: a footer if no data follows, and otherwise a faulty row. */
    FOOTER,
    DATA
  }

  /** Finds the header: of the rows that name the key, the fullest, and then the surest. */
  public static Optional<TableFrame> find(List<TextRow> sample, KeyRule rule) {
    TableFrame best = null;
    long bestScore = 0;
    for (int at = 0; at < sample.size(); at++) {
      TextRow row = sample.get(at);
      if (best != null && rule.endsSearch(best, row)) {
        break;
      }
      for (int column = 0; column < Math.min(row.cells().size(), SEARCHED_COLUMNS); column++) {
        int rank = rule.rank(at, column);
        if (rank > 0 && row.filled() * RANKS + rank > bestScore) {
          best = new TableFrame(row, column);
          bestScore = row.filled() * RANKS + rank;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * Returns what a row is.
   *
   * @param wordsOnly whether it lacks the values that the table's rows have
   * @param place gives the row's place for a message, such as "on line 7"
   * @throws FileFault if it is the header of another table, whose rows would get the wrong names
   */
  public Role roleOf(TextRow row, boolean wordsOnly, String place) throws FileFault {
    if (row.filled() == 0 || isComment(row)) {
      return Role.NOTHING;
    }
    String key = header.cell(keyColumn);
    if (row.cells().equals(header.cells())) {
      return Role.REPEATED_HEADER;
    }
    if (!key.isEmpty() && row.cells().stream().anyMatch(key::equalsIgnoreCase)) {
      List<String> names = List.copyOf(Lists.transform(header.cells(), TableFrame::fold));
      List<String> cells = List.copyOf(Lists.transform(row.cells(), TableFrame::fold));
      if (cells.equals(names)) {
        return Role.REPEATED_HEADER;
      }
      // A row such as "Date,2026-03-01" only happens to hold the key's name.
      if (cells.stream().filter(cell -> !cell.isEmpty() && names.contains(cell)).count() > 1
          || row.cells().stream().noneMatch(FIGURES.asMatchPredicate())) {
        throw new FileFault(
            "a second table with other columns begins " + place + ": split the file there");
      }
    }
    return wordsOnly || isTotals(row) ? Role.FOOTER : Role.DATA;
  }

  static boolean isComment(TextRow row) {
    return row.first().startsWith("# ");
  }

  /** Tells "Total,,12" and "Total accounts,3" from the row of a customer "Total Fitness Ltd". */
  private boolean isTotals(TextRow row) {
    String key = row.cell(keyColumn);
    return Labels.isTotal(row.first())
        && (key.isEmpty()
            || (BARE_TOTAL.matcher(row.first()).matches()
                && (key.equals(row.first()) || NumberScanner.isNumber(key))));
  }

  private static String fold(String name) {
    return Labels.key(name).replace("_", "");
  }
}
