package io.cistern.tariff;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The charge that a part belongs to. A file marks it with a suffix, or for sewer with a prefix,
 * while formulas use the bare name: in the formula of {@code budget_drought}, {@code indoor} means
 * {@code indoor_drought} if the class has that part.
 */
record ChargeFamily(List<String> marks) {
  private static final ChargeFamily COMMODITY = new ChargeFamily(List.of("commodity"));
  private static final List<ChargeFamily> KNOWN =
      List.of(
          COMMODITY,
          new ChargeFamily(List.of("drought")),
          new ChargeFamily(List.of("waste", "wastewater")),
          new ChargeFamily(List.of("sewer")));

  /**
   * Returns the scope that a name mentions, or else one of its own: {@code x} for {@code x_fee}.
   */
  static ChargeFamily of(String part) {
    List<String> words = Splitter.on('_').splitToList(part);
    for (String word : Lists.reverse(words)) {
      for (ChargeFamily scope : KNOWN) {
        if (scope.marks.contains(word)) {
          return scope;
        }
      }
    }
    return new ChargeFamily(List.of(part.replaceFirst("_(charge|surcharge|fee)$", "")));
  }

  /** Returns a name without the suffix of a known scope. */
  static String bare(String part) {
    int cut = part.lastIndexOf('_');
    String last = part.substring(cut + 1);
    boolean marked = cut > 0 && KNOWN.stream().anyMatch(scope -> scope.marks.contains(last));
    return marked ? part.substring(0, cut) : part;
  }

  boolean isCommodity() {
    return equals(COMMODITY);
  }

  /** Returns the spellings of a name within this scope. */
  List<String> spellings(String name) {
    return marks.stream().flatMap(mark -> Stream.of(name + "_" + mark, mark + "_" + name)).toList();
  }

  /** Returns the parts that a name may mean in the formula of a part, the likeliest first. */
  static List<String> meanings(String name, String user) {
    ChargeFamily scope = of(user);
    List<String> meanings = new ArrayList<>();
    boolean suffixed = !bare(user).equals(user);
    if (!suffixed) {
      meanings.add(name);
    }
    scope.spellings(name).stream().filter(other -> !other.equals(user)).forEach(meanings::add);
    meanings.add(name);
    if (!user.equals(name + "_commodity")) {
      meanings.add(name + "_commodity");
    }
    return meanings;
  }
}
