package io.cistern.unit;

import static javax.measure.MetricPrefix.MILLI;
import static tech.units.indriya.unit.Units.DAY;
import static tech.units.indriya.unit.Units.HOUR;
import static tech.units.indriya.unit.Units.KELVIN;
import static tech.units.indriya.unit.Units.KILOGRAM;
import static tech.units.indriya.unit.Units.LITRE;
import static tech.units.indriya.unit.Units.METRE;
import static tech.units.indriya.unit.Units.MINUTE;
import static tech.units.indriya.unit.Units.PASCAL;
import static tech.units.indriya.unit.Units.SECOND;
import static tech.units.indriya.unit.Units.WATT;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import io.cistern.CisternException;
import io.cistern.container.Names;
import io.cistern.formula.Formula;
import io.cistern.formula.Rational;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.measure.IncommensurableException;
import javax.measure.MeasurementException;
import javax.measure.Unit;
import javax.measure.UnitConverter;
import tech.units.indriya.AbstractUnit;
import tech.units.indriya.format.SimpleUnitFormat;
import tech.units.indriya.function.RationalNumber;

/**
 * Units by name, converted by Indriya: SI units with their prefixes, the customary units of water
 * works, and quotients such as {@code gal/min}.
 */
public final class Units {
  private static final int MAX_LENGTH = 60;

  /** Scales that have no conversion to anything else. */
  private static final Set<String> LABELS =
      Set.of("ph", "ntu", "fnu", "psu", "db", "dbm", "deg", "count", "counts", "pulse", "pulses");

  private static final Map<String, String> QUOTIENTS =
      Map.of("cfs", "ft3/s", "gpm", "gal/min", "gpd", "gal/d", "lps", "L/s", "mph", "mi/h");

  private static final Map<String, Unit<?>> CUSTOMARY = customary();

  private Units() {}

  /** Fails unless the name is a unit. */
  public static void check(String name) {
    if (!LABELS.contains(Names.fold(name))) {
      parse(name);
    }
  }

  public static boolean isUnit(String name) {
    try {
      check(name);
      return true;
    } catch (CisternException e) {
      return false;
    }
  }

  /** Returns the exact conversion as a formula in {@code v}, or nothing if the units are equal. */
  public static Optional<Formula> conversion(String from, String to) {
    check(from);
    check(to);
    boolean label = LABELS.contains(Names.fold(from)) || LABELS.contains(Names.fold(to));
    if (label && from.equalsIgnoreCase(to)) {
      return Optional.empty();
    }
    String refusal = "Cannot convert " + from + " to " + to + ": they measure different things";
    if (label) {
      throw new CisternException(refusal);
    }
    try {
      UnitConverter converter = parse(from).getConverterToAny(parse(to));
      Rational offset = exact(converter.convert(BigInteger.ZERO));
      Rational scale = exact(converter.convert(BigInteger.ONE)).subtract(offset);
      String formula =
          (scale.equals(Rational.ONE) ? "v" : "v * " + fraction(scale))
              + (offset.signum() == 0 ? "" : " + " + fraction(offset));
      return formula.equals("v") ? Optional.empty() : Optional.of(Formula.parse(formula));
    } catch (IncommensurableException | MeasurementException e) {
      throw new CisternException(refusal, e);
    }
  }

  private static Unit<?> parse(String name) {
    try {
      Preconditions.checkArgument(name.length() <= MAX_LENGTH);
      List<String> terms =
          Splitter.on('/')
              .trimResults()
              .splitToList(QUOTIENTS.getOrDefault(Names.fold(name), name));
      Unit<?> unit = simple(terms.get(0));
      for (String divisor : terms.subList(1, terms.size())) {
        unit = unit.divide(simple(divisor));
      }
      return unit;
    } catch (IllegalArgumentException | MeasurementException e) {
      throw new CisternException(
          "Cannot use the unit '"
              + Ascii.truncate(name, MAX_LENGTH, "...")
              + "': write it like m, ft, L, gal/min, psi, kPa or degC",
          e);
    }
  }

  private static Unit<?> simple(String name) {
    Optional<BigDecimal> liters = Volumes.find(name);
    if (liters.isPresent()) {
      return LITRE.multiply(RationalNumber.of(liters.get()));
    }
    Unit<?> known = CUSTOMARY.get(name);
    if (known == null && name.length() > 2) {
      known = CUSTOMARY.get(Names.fold(name));
    }
    if (known != null) {
      return known;
    }
    // The library reads km² as a thousand m², and any power or number without bound.
    Preconditions.checkArgument(name.matches("1|%|\\p{L}+(\\^?[23²³])?"));
    String base = name.replaceFirst("\\^?[23²³]$", "");
    return base.equals(name)
        ? SimpleUnitFormat.getInstance().parse(name.replaceFirst("^u", "µ"))
        : simple(base).pow(name.matches(".*[2²]") ? 2 : 3);
  }

  private static Map<String, Unit<?>> customary() {
    Unit<?> inch = times(METRE, "0.0254");
    Unit<?> pound = times(KILOGRAM, "0.45359237");
    Unit<?> gravity = times(METRE, "9.80665").divide(SECOND.pow(2));
    Unit<?> fahrenheit = KELVIN.multiply(RationalNumber.of(5, 9)).shift(number("459.67"));
    Map<String, Unit<?>> units = new HashMap<>();
    Map.<String, Unit<?>>ofEntries(
            Map.entry("meter meters metre metres", METRE),
            Map.entry("millimeter millimeters millimetre millimetres", MILLI(METRE)),
            Map.entry("in inch inches", inch),
            Map.entry("ft foot feet", times(inch, "12")),
            Map.entry("yd yard yards", times(inch, "36")),
            Map.entry("mi mile miles", times(inch, "63360")),
            Map.entry("lb pound pounds", pound),
            Map.entry("sec second", SECOND),
            Map.entry("min minute", MINUTE),
            Map.entry("h hr hour", HOUR),
            Map.entry("d day", DAY),
            Map.entry("C °C ℃ degc celsius", KELVIN.shift(number("273.15"))),
            Map.entry("F °F ℉ degf fahrenheit", fahrenheit),
            Map.entry("psi", pound.multiply(gravity).divide(inch.pow(2))),
            Map.entry("bar", times(PASCAL, "100000")),
            Map.entry("mbar", times(PASCAL, "100")),
            Map.entry("atm", times(PASCAL, "101325")),
            Map.entry("mh2o", times(PASCAL, "9806.65")),
            Map.entry("fth2o", times(PASCAL, "2989.06692")),
            Map.entry("mgd", times(LITRE, "3785411.784").divide(DAY)),
            Map.entry("Wh", WATT.multiply(HOUR)),
            Map.entry("kwh", times(WATT, "1000").multiply(HOUR)),
            Map.entry("percent", times(AbstractUnit.ONE, "0.01")),
            Map.entry("ppm", times(AbstractUnit.ONE, "0.000001")))
        .forEach((names, unit) -> Splitter.on(' ').split(names).forEach(n -> units.put(n, unit)));
    return Map.copyOf(units);
  }

  private static Unit<?> times(Unit<?> unit, String factor) {
    return unit.multiply(number(factor));
  }

  private static RationalNumber number(String decimal) {
    return RationalNumber.of(new BigDecimal(decimal));
  }

  private static Rational exact(Number number) {
    return number instanceof RationalNumber ratio
        ? Rational.of(ratio.getDividend(), ratio.getDivisor())
        : Rational.of(new BigDecimal(number.toString()));
  }

  private static String fraction(Rational value) {
    return "(" + value.numerator() + "/" + value.denominator() + ")";
  }
}
