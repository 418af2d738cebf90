package io.cistern.account;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.cistern.CisternException;
import io.cistern.container.Names;
import java.util.List;

/** How the columns of accounts and meters may be spelt, and what an account may be called. */
final class Spelling {
  private static final CharMatcher SEPARATORS = CharMatcher.anyOf("_ -");

  private Spelling() {}

  /** Returns the position of the column that a name means, or -1. */
  static int indexIn(List<String> columns, String name) {
    int exact = columns.indexOf(name);
    if (exact >= 0) {
      return exact;
    }
    String bare = SEPARATORS.removeFrom(name);
    return Iterables.indexOf(columns, known -> SEPARATORS.removeFrom(known).equalsIgnoreCase(bare));
  }

  static void checkAccountId(String id) {
    if (id.isEmpty()) {
      throw new CisternException("Cannot have an account without an account_id");
    }
    if (id.length() > Names.MAX_LENGTH || CharMatcher.javaIsoControl().matchesAnyOf(id)) {
      throw new CisternException(
          "Cannot use the account_id '%s': it must be printable, and at most %d characters long"
              .formatted(Ascii.truncate(id, 40, "..."), Names.MAX_LENGTH));
    }
  }
}
