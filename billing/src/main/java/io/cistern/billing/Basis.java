package io.cistern.billing;

import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.datastream.AnnotationRef;
import io.cistern.formula.Rational;
import io.cistern.usage.Carried;
import io.cistern.usage.CatchUp;
import io.cistern.usage.Flag;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Read;
import io.cistern.usage.Rules;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Everything that a bill used.
 *
 * @param edition of the rules that it was made under; those of 1 cannot be applied again
 * @param account as it was first billed for the period, with the run's defaults filled in
 * @param termsAsOf the time as of which the account and its tariff were read
 * @param parts one for each price under which it was served; none if it is held
 * @param release the decision to bill it in spite of a hold, while that is needed
 * @param extras the credits and fees that people have added
 */
public record Basis(
    int edition,
    Account account,
    Instant termsAsOf,
    Rules rules,
    List<Use> uses,
    List<Part> parts,
    Optional<Release> release,
    List<Extra> extras) {
  /** The edition of today's rules and of their defaults. Raise it when either changes a bill. */
  public static final int EDITION = 2;

  /**
   * What one meter measured.
   *
   * @param liters without the estimate
   * @param boundaries a register's opening and closing reads; none for an interval meter
   */
  public record Use(
      MeterSpan source,
      BigDecimal liters,
      BigDecimal estimated,
      int readings,
      List<Read> boundaries,
      Carried carried,
      List<CatchUp> catchUps,
      List<Flag> flags,
      List<AnnotationRef> annotations) {
    /** How many flags are kept apart, so that a bill stays small however bad its meter is. */
    private static final int MAX_FLAGS = 50;

    public static Use of(Measurement measured) {
      TimeRange span = measured.source().span();
      return new Use(
          measured.source(),
          Amounts.trim(measured.liters(span)),
          Amounts.trim(measured.estimated(span)),
          measured.readings(),
          measured.boundaries(),
          measured.carried(),
          measured.catchUps().stream().limit(MAX_FLAGS).toList(),
          Flag.condense(measured.flags(), MAX_FLAGS),
          measured.annotations());
    }

    /** Returns whether a customer would be told the same of both. */
    boolean agreesWith(Use other) {
      return source.sensorKey().equals(other.source.sensorKey())
          && source.span().equals(other.source.span())
          && source.meter().role().equals(other.source.meter().role())
          && liters.compareTo(other.liters) == 0
          && estimated.compareTo(other.estimated) == 0
          && startsLike(other)
          && endsLike(other);
    }

    /** Returns whether both put their start at the same place in the meter's water. */
    public boolean startsLike(Use other) {
      return opening().equals(other.opening())
          && carried.atStart().compareTo(other.carried.atStart()) == 0;
    }

    /** Returns whether both put their end at the same place in the meter's water. */
    public boolean endsLike(Use other) {
      return closing().equals(other.closing())
          && carried.atEnd().compareTo(other.carried.atEnd()) == 0;
    }

    /** Returns whether the two would charge some of one meter's water twice, or leave some out. */
    public boolean clashesWith(Use other) {
      boolean first = !source.span().to().isAfter(other.source.span().from());
      Use before = first ? this : other;
      Use after = first ? other : this;
      if (!source.readsLike(other.source)
          || source.meets(other.source)
          || boundaries.size() != other.boundaries.size()) {
        return false;
      }
      // After an exchange the old meter closes on one read, and the new one opens on the next.
      boolean exchange =
          before.source.endsLink()
              && before.source.end().exchange() == MeterSpan.Exchange.SAME_SENSOR;
      if (before.source.span().to().equals(after.source.span().from()) && !exchange) {
        return !before.closing().equals(after.opening())
            || before.carried.atEnd().compareTo(after.carried.atStart()) != 0;
      }
      return !boundaries.isEmpty()
          && after.boundaries.get(0).time().isBefore(before.boundaries.get(1).time())
          && after.boundaries.get(0).value().compareTo(before.boundaries.get(1).value()) != 0;
    }

    private Optional<Read> opening() {
      return boundaries.isEmpty() ? Optional.empty() : Optional.of(boundaries.get(0));
    }

    private Optional<Read> closing() {
      return boundaries.isEmpty() ? Optional.empty() : Optional.of(boundaries.get(1));
    }
  }

  /**
   * The days under one price.
   *
   * @param tariffId the hash of the text of the tariff's version on its first day
   * @param month the {@code usage_month} that it was priced in
   * @param days how many of them the account was served
   * @param factor its share of a normal billing period
   * @param liters its share of the usage, estimates included
   * @param volumes its litres under each of the tariff's names, such as {@code usage_irrigation} or
   *     {@code winter_average}. Without {@code usage_ccf}, all its usage is that
   * @param values what the calendar gave, such as the {@code season}
   */
  public record Part(
      LocalDate from,
      LocalDate to,
      String tariffId,
      int month,
      Rational days,
      Rational factor,
      Rational liters,
      List<Line> lines,
      Map<String, Rational> volumes,
      Map<String, String> values) {
    /** Creates a part that was priced by its usage and its account alone. */
    public Part(
        LocalDate from,
        LocalDate to,
        String tariffId,
        int month,
        Rational days,
        Rational factor,
        Rational liters,
        List<Line> lines) {
      this(from, to, tariffId, month, days, factor, liters, lines, Map.of(), Map.of());
    }
  }

  /** A charge, rounded to the cent. */
  public record Line(String name, BigDecimal amount) {}

  /** A credit, which is negative, or a fee. */
  public record Extra(String name, BigDecimal amount, Signature signature) {}

  public Basis withAccount(Account other) {
    return new Basis(edition, other, termsAsOf, rules, uses, parts, release, extras);
  }

  public Basis withExtra(Extra added) {
    return new Basis(
        edition,
        account,
        termsAsOf,
        rules,
        uses,
        parts,
        release,
        Stream.concat(extras.stream(), Stream.of(added)).toList());
  }

  /** Returns the litres that were priced for the meters of a role. */
  public Rational litersOf(String role) {
    return parts.stream()
        .map(
            part ->
                part.volumes.getOrDefault(
                    Meter.usageName(role), role.equals(Meter.MAIN) ? part.liters : Rational.ZERO))
        .reduce(Rational.ZERO, Rational::add);
  }

  /** Returns the sum of the credits and fees. */
  public BigDecimal extraAmount() {
    return extras.stream().map(Extra::amount).reduce(Amounts.NO_MONEY, BigDecimal::add);
  }

  /** Returns what must be added to the rounded lines to reach the total. */
  public BigDecimal rounding(BigDecimal total) {
    return lines().map(Line::amount).reduce(total, BigDecimal::subtract);
  }

  public boolean isCurrentEdition() {
    return edition == EDITION;
  }

  /** Returns whether the account, the water and the charges are the same in both. */
  public boolean agreesWith(Basis other, BillingPeriod period) {
    return account.agreesWith(other.account, period.from(), period.to())
        && usesAgree(other.uses)
        && release.equals(other.release)
        && charges().equals(other.charges());
  }

  public boolean usesAgree(List<Use> others) {
    return uses.size() == others.size()
        && IntStream.range(0, uses.size()).allMatch(i -> uses.get(i).agreesWith(others.get(i)));
  }

  private Stream<Line> lines() {
    return Stream.concat(
        parts.stream().flatMap(part -> part.lines.stream()),
        extras.stream().map(extra -> new Line(extra.name, extra.amount)));
  }

  /** Returns the amount of each line over all the parts, credits and fees included. */
  public Map<String, BigDecimal> charges() {
    return lines()
        .collect(Collectors.toMap(Line::name, Line::amount, BigDecimal::add, LinkedHashMap::new));
  }
}
