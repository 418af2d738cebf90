package io.cistern.table;

import com.google.common.base.Ascii;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of the months, whole and cut short, in the main languages of western Europe. */
final class MonthNames {
  private static final Map<String, Integer> MONTHS = load();

  private MonthNames() {}

  /** Returns the month, from 1, that a word in lower case names. */
  static @Nullable Integer find(String word) {
    return MONTHS.get(word);
  }

  private static Map<String, Integer> load() {
    Map<String, Integer> months = new HashMap<>();
    Set<String> shared = new HashSet<>();
    for (String language : List.of("en", "de", "es", "fr", "it", "nl", "pt")) {
      Locale locale = Locale.forLanguageTag(language);
      for (Month month : Month.values()) {
        String name = month.getDisplayName(TextStyle.FULL, locale).toLowerCase(Locale.ROOT);
        for (int length : new int[] {3, 4, name.length()}) {
          String word = Ascii.truncate(name, length, "");
          Integer other = months.put(word, month.getValue());
          if (other != null && other != month.getValue()) {
            shared.add(word);
          }
        }
      }
    }
    months.keySet().removeAll(shared);
    return Map.copyOf(months);
  }
}
