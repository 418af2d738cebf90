package io.cistern.table;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text whose cells are separated by a comma, semicolon, tab, bar or spaces. */
public final class DelimitedGrid implements Grid, LineSyntax {
  private static final int SAMPLE_ROWS = 300;
  private static final Pattern HINT = Pattern.compile("\"?sep=([,;|\t])\"?[\r\n]");

  /** How evenly a delimiter splits the first rows: the usual width, and the rows that have it. */
  private record Fit(char delimiter, int width, int rows, int firstRow) {}

  private final FileContent content;
  private final char delimiter;

  public DelimitedGrid(FileContent content, Optional<Character> delimiter) throws IOException {
    this.content = content;
    this.delimiter = delimiter.isPresent() ? delimiter.get() : detect(content.head());
    if (this.delimiter >= 0x7f || "\"\r\n".indexOf(this.delimiter) >= 0) {
      throw new FileFault("cells cannot be separated by " + FileFault.quote("" + this.delimiter));
    }
  }

  public char delimiter() {
    return delimiter;
  }

  @Override
  public String format() {
    String name =
        switch (delimiter) {
          case ',' -> "comma";
          case ';' -> "semicolon";
          case '\t' -> "tab";
          case ' ' -> "space";
          default -> "'" + delimiter + "'";
        };
    return "delimited text (" + name + ", " + content.encoding() + ")";
  }

  @Override
  public List<String> notes() {
    return content.notes();
  }

  @Override
  public RowReader rows() throws IOException {
    return new TextBlocks(content.text(), this).rows(this);
  }

  @Override
  public RowReader rows(byte[] text, int length) {
    return new DelimitedRows(text, length, (byte) delimiter);
  }

  @Override
  public Optional<LineSyntax> syntax() {
    return Optional.of(this);
  }

  @Override
  public int afterLastRow(byte[] text, int length) {
    int end = LineSyntax.afterLastLine(text, length);
    return ByteSearch.indexOf(text, 0, end, (byte) '"') == end
        ? end
        : new DelimitedRows(text, end, (byte) delimiter).afterLastRow();
  }

  /**
   * Chooses the delimiter that splits the most rows evenly. Commas and spaces also stand inside
   * numbers, times and addresses, so they win only by a clear margin.
   */
  private static char detect(String text) {
    Matcher hint = HINT.matcher(text);
    if (hint.lookingAt()) {
      return hint.group(1).charAt(0);
    }
    byte[] head = text.getBytes(StandardCharsets.UTF_8);
    Fit comma = fit(head, ',');
    Fit best = fit(head, '\t');
    for (Fit other : List.of(fit(head, ';'), fit(head, '|'))) {
      best = other.rows > best.rows ? other : best;
    }
    boolean commaHasHeader = comma.firstRow < best.firstRow && comma.width > best.width;
    if (best.rows == 0
        || comma.rows > 2 * best.rows
        || (commaHasHeader && comma.rows > best.rows)) {
      best = comma;
    }
    Fit space = fit(head, ' ');
    boolean spaced = space.rows > 1 || (head.length > 0 && TimeScanner.isDigit(head[0]));
    return spaced && space.rows > 3 * best.rows ? ' ' : best.delimiter;
  }

  private static Fit fit(byte[] head, char delimiter) {
    DelimitedRows rows = new DelimitedRows(head, head.length, (byte) delimiter);
    Cells row = new Cells();
    List<Integer> widths = new ArrayList<>();
    while (widths.size() < SAMPLE_ROWS && rows.next(row)) {
      if (row.size() > 0 && !row.text(0).startsWith("# ")) {
        widths.add(row.fault() == null ? row.size() : 1);
      }
    }
    return widths.stream()
        .distinct()
        .filter(width -> width > 1)
        .map(w -> new Fit(delimiter, w, Collections.frequency(widths, w), widths.indexOf(w)))
        .max(Comparator.comparingInt(Fit::rows).thenComparingInt(Fit::width))
        .orElse(new Fit(delimiter, 1, 0, 0));
  }
}
