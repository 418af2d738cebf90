package io.cistern.cli.query;

import io.cistern.internal.query.syntax.StatementReader;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;

/**
 * Decides when a typed command is whole. A query on one line runs at once if it can; otherwise it
 * goes on to a semicolon or an empty line.
 */
final class ShellLineParser extends DefaultParser {
  ShellLineParser() {
    setEscapeChars(null);
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && ShellSession.isQuery(line) && !isWhole(line)) {
      throw new EOFError(-1, -1, "The query goes on");
    }
    return super.parse(line, cursor, context);
  }

  @Override
  public boolean isDelimiterChar(CharSequence buffer, int position) {
    return super.isDelimiterChar(buffer, position) || "(),".indexOf(buffer.charAt(position)) >= 0;
  }

  private static boolean isWhole(String query) {
    return query.endsWith("\n")
        || StatementReader.isTerminated(query)
        || !(query.contains("\n") || StatementReader.isUnfinished(query));
  }
}
