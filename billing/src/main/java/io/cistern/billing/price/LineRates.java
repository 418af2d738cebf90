package io.cistern.billing.price;

import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.account.Meter;
import io.cistern.formula.Rational;
import io.cistern.tariff.Quote;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds the quantity and the price behind the lines of a quote. A tariff is formulas, which name
 * neither, so it is asked again with one more unit of each volume: a line that stays the same is
 * fixed, and one that grows by its amount over its volume has that price per unit.
 */
public final class LineRates {
  /** What a quantity counts. */
  public enum Measure {
    /** Normal billing periods. */
    PERIODS,
    /** Water, in the tariff's unit. */
    VOLUME,
    /** The money of the lines before. */
    MONEY
  }

  /** A quantity and a price whose product is exactly the line's prorated amount. */
  public record Rate(Measure measure, Rational quantity, Rational price) {}

  private static final String MAIN = Meter.usageName(Meter.MAIN);

  private final Price.Share share;
  private final Map<String, Rational> volumes;

  /** For each volume, the quote with one more unit of it. Empty if the tariff gives none. */
  private final Map<String, Quote> withOneMore;

  public LineRates(Price.Share share, String rateClass) {
    this.share = share;
    Rational litersPerQuotedUnit = share.term().tariff().litersPerUnit().multiply(share.factor());
    Map<String, Rational> liters = new TreeMap<>(share.volumes());
    liters.putIfAbsent(MAIN, share.liters());
    this.volumes =
        Map.copyOf(Maps.transformValues(liters, water -> water.divide(litersPerQuotedUnit)));
    this.withOneMore = probe(rateClass);
  }

  /** Returns the rate of the line at a position, unless its formula has no such simple form. */
  public Optional<Rate> of(int line) {
    if (withOneMore.isEmpty()) {
      return Optional.empty();
    }
    if (share.quote().lines().get(line).name().startsWith(Quote.SUBTOTAL)) {
      return ofEarlierLines(line);
    }
    return fixed(line).or(() -> perUnit(line)).or(() -> ofEarlierLines(line));
  }

  private Map<String, Quote> probe(String rateClass) {
    try {
      return Maps.toMap(
          volumes.keySet(),
          raised -> {
            Map<String, Rational> more = new HashMap<>(volumes);
            more.merge(raised, Rational.ONE, Rational::add);
            return share
                .term()
                .tariff()
                .price(
                    rateClass,
                    more.getOrDefault(MAIN, Rational.ZERO),
                    share.days().divide(share.factor()),
                    share.inputs().in(share.month()),
                    Maps.filterKeys(more, share.volumes()::containsKey));
          });
    } catch (CisternException e) {
      // A tariff need not have a price for a usage that nobody had.
      return Map.of();
    }
  }

  private Optional<Rate> fixed(int line) {
    Rational amount = amount(share.quote(), line);
    return Optional.of(new Rate(Measure.PERIODS, share.factor(), amount))
        .filter(
            rate ->
                withOneMore.values().stream()
                    .allMatch(quote -> amount(quote, line).equals(amount)));
  }

  /** The line may count several volumes at one price, as in {@code 2*(usage_ccf-usage_deduct)}. */
  private Optional<Rate> perUnit(int line) {
    Rational amount = amount(share.quote(), line);
    Rational sum = Rational.ZERO;
    Rational price = Rational.ZERO;
    Set<Rational> sizes = new HashSet<>();
    for (Map.Entry<String, Quote> probe : withOneMore.entrySet()) {
      Rational step = amount(probe.getValue(), line).subtract(amount);
      if (step.signum() != 0) {
        sum = sum.add(step.multiply(volumes.getOrDefault(probe.getKey(), Rational.ZERO)));
        sizes.add(step.max(step.negate()));
        price = price.signum() == 0 || probe.getKey().equals(MAIN) ? step : price;
      }
    }
    return sizes.size() == 1 && sum.equals(amount)
        ? Optional.of(new Rate(Measure.VOLUME, share.scaled(amount.divide(price)), price))
        : Optional.empty();
  }

  /** Finds the longest run of lines just before this one of which it is always the same share. */
  private Optional<Rate> ofEarlierLines(int line) {
    for (int first = 0; first < line; first++) {
      int from = first;
      Rational base = sum(share.quote(), from, line);
      if (base.signum() != 0) {
        Rational ratio = amount(share.quote(), line).divide(base);
        if (withOneMore.values().stream()
            .allMatch(
                quote -> sum(quote, from, line).multiply(ratio).equals(amount(quote, line)))) {
          return Optional.of(new Rate(Measure.MONEY, share.scaled(base), ratio));
        }
      }
    }
    return Optional.empty();
  }

  private static Rational sum(Quote quote, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(line -> amount(quote, line))
        .reduce(Rational.ZERO, Rational::add);
  }

  /** A tariff that chooses its whole formula by the usage may give other lines. */
  private static Rational amount(Quote quote, int line) {
    return line < quote.lines().size() ? quote.lines().get(line).amount() : Rational.ZERO;
  }
}
