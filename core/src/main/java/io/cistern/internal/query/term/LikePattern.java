package io.cistern.internal.query.term;

import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/** A pattern of LIKE. Matching takes at most the text's length times the pattern's. */
public final class LikePattern {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;
  private static final int NO_ESCAPE = -3;

  private final int[] parts;

  private LikePattern(int[] parts) {
    this.parts = parts;
  }

  /** Reads the pattern from the latest results of LIKE's operands. */
  public static LikePattern of(List<Term> operands) {
    int escape = NO_ESCAPE;
    if (operands.size() > 2) {
      int[] given = operands.get(2).text().codePoints().toArray();
      if (given.length != 1) {
        throw operands.get(2).place().cannot("escape with anything but one character");
      }
      escape = given[0];
    }
    IntStream.Builder parts = IntStream.builder();
    PrimitiveIterator.OfInt pattern = operands.get(1).text().codePoints().iterator();
    while (pattern.hasNext()) {
      int c = pattern.nextInt();
      if (c == escape && !pattern.hasNext()) {
        throw operands.get(1).place().cannot("end a pattern with its escape character");
      }
      parts.add(c == escape ? pattern.nextInt() : c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : c);
    }
    return new LikePattern(parts.build().toArray());
  }

  /** Returns the code points that every match begins with. */
  public int[] prefix() {
    return Arrays.stream(parts).takeWhile(part -> part >= 0).toArray();
  }

  boolean matches(String text) {
    int part = 0;
    int at = 0;
    int afterRun = -1;
    int runEnd = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (part < parts.length && parts[part] == ANY_RUN) {
        afterRun = ++part;
        runEnd = at;
      } else if (part < parts.length && (parts[part] == c || parts[part] == ANY_ONE)) {
        part++;
        at += Character.charCount(c);
      } else if (afterRun < 0) {
        return false;
      } else {
        // Only the latest % ever needs to take one more character.
        runEnd += Character.charCount(text.codePointAt(runEnd));
        at = runEnd;
        part = afterRun;
      }
    }
    while (part < parts.length && parts[part] == ANY_RUN) {
      part++;
    }
    return part == parts.length;
  }
}
