package io.cistern.unit;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.cistern.CisternException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The units in which water is metered and billed. Gallons are US gallons. */
public final class Volumes {
  private static final Map<String, BigDecimal> LITERS = table();

  /** A unit as Green Button gives it, such as {@code 10^-1 gal}. */
  private static final Pattern POWER_OF_TEN = Pattern.compile("10\\^(-?\\d) (\\w+)");

  /** A register's step, such as {@code 10 CF}. */
  private static final Pattern MULTIPLE = Pattern.compile("(10{1,6}) ?(\\p{L}.*)");

  private Volumes() {}

  /** Returns the litres in one unit, or fails with the units that exist. */
  public static BigDecimal litersPer(String unit) {
    // Meter registers write cubic metres as CM. Anywhere else that is a length.
    return find(unit.equals("CM") ? "m3" : unit)
        .orElseThrow(
            () ->
                new CisternException(
                    "Cannot measure water in '"
                        + unit
                        + "': use L, dL, m3, gal, kgal, ft3 or ccf"));
  }

  /** Returns the litres in one unit, in any of its usual spellings, if it is a volume. */
  public static Optional<BigDecimal> find(String unit) {
    Matcher scaled = POWER_OF_TEN.matcher(unit);
    if (scaled.matches()) {
      return find(scaled.group(2))
          .map(liters -> liters.scaleByPowerOfTen(Integer.parseInt(scaled.group(1))));
    }
    Matcher multiple = MULTIPLE.matcher(unit);
    if (multiple.matches()) {
      return find(multiple.group(2))
          .map(liters -> liters.multiply(new BigDecimal(multiple.group(1))));
    }
    // Only their case tells a millilitre from a megalitre, so these two are taken as written.
    BigDecimal exact = LITERS.get(unit);
    return Optional.ofNullable(exact != null ? exact : LITERS.get(normalize(unit)));
  }

  private static String normalize(String unit) {
    String word =
        CharMatcher.anyOf(" _-.^")
            .removeFrom(unit.toLowerCase(Locale.ROOT))
            .replace("³", "3")
            .replace("litre", "liter")
            .replace("metre", "meter")
            .replace("feet", "foot");
    return word.length() > 3 && word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
  }

  private static Map<String, BigDecimal> table() {
    Map<String, BigDecimal> table = new HashMap<>();
    Map.ofEntries(
            Map.entry("mL milliliter", "0.001"),
            Map.entry("cl centiliter", "0.01"),
            Map.entry("dl deciliter", "0.1"),
            Map.entry("L l liter", "1"),
            Map.entry("hl hectoliter", "100"),
            Map.entry("m3 kl kiloliter cubicmeter", "1000"),
            Map.entry("ML megaliter", "1000000"),
            Map.entry("gal gallon usgal", "3.785411784"),
            Map.entry("hgal hundredgallon 100gal 100gallon", "378.5411784"),
            Map.entry("kgal tgal kilogallon thousandgallon 1000gal 1000gallon", "3785.411784"),
            Map.entry("ft3 cf cuft cubicfoot", "28.316846592"),
            Map.entry("ccf hcf hundredcubicfoot", "2831.6846592"),
            Map.entry("af acft acreft acrefoot", "1233481.83754752"))
        .forEach(
            (names, liters) ->
                Splitter.on(' ')
                    .split(names)
                    .forEach(name -> table.put(name, new BigDecimal(liters))));
    return Map.copyOf(table);
  }
}
