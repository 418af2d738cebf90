package io.cistern.billing;

import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.datastream.AnnotationRef;
import io.cistern.formula.Rational;
import io.cistern.usage.Flag;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Read;
import io.cistern.usage.Rules;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Everything that a bill used.
 *
 * @param account as it was first billed for the period, with the run's defaults filled in
 * @param termsAsOf the time as of which the account and its tariff were read
 * @param parts one for each tariff version under which it was served; none if it is held
 */
public record Basis(
    Account account, Instant termsAsOf, Rules rules, List<Use> uses, List<Part> parts) {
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
      List<Flag> flags,
      List<AnnotationRef> annotations) {
    /** How many flags are kept apart, so that a bill stays small however bad its meter is. */
    private static final int MAX_FLAGS = 50;

    static Use of(Measurement measured) {
      TimeRange span = measured.source().span();
      return new Use(
          measured.source(),
          Amounts.trim(measured.liters(span)),
          Amounts.trim(measured.estimated(span)),
          measured.readings(),
          measured.boundaries(),
          Flag.condense(measured.flags(), MAX_FLAGS),
          measured.annotations());
    }

    /** Returns whether a customer would be told the same of both. */
    boolean agreesWith(Use other) {
      return source.sensorKey().equals(other.source.sensorKey())
          && source.span().equals(other.source.span())
          && liters.compareTo(other.liters) == 0
          && estimated.compareTo(other.estimated) == 0
          && boundaries.equals(other.boundaries);
    }

    /** Returns the register's read that opens or closes its span at this time, if one does. */
    Optional<Read> readAt(Instant edge) {
      int end = List.of(source.span().from(), source.span().to()).indexOf(edge);
      return boundaries.isEmpty() || end < 0 ? Optional.empty() : Optional.of(boundaries.get(end));
    }
  }

  /**
   * The days under one version of the tariff.
   *
   * @param tariffId the hash of that version's text
   * @param days how many of them the account was served
   * @param factor its share of a normal billing period
   * @param liters estimates included
   */
  public record Part(
      LocalDate from,
      LocalDate to,
      String tariffId,
      Rational days,
      Rational factor,
      BigDecimal liters,
      List<Line> lines) {}

  /** A charge, rounded to the cent. */
  public record Line(String name, BigDecimal amount) {}

  /** Returns what must be added to the rounded lines to reach the total. */
  public BigDecimal rounding(BigDecimal total) {
    return parts.stream()
        .flatMap(part -> part.lines.stream())
        .map(Line::amount)
        .reduce(total, BigDecimal::subtract);
  }

  /** Returns whether nothing that the total depends on differs between the two. */
  boolean agreesWith(Basis other) {
    return account.equals(other.account) && parts.equals(other.parts) && usesAgree(other.uses);
  }

  boolean usesAgree(List<Use> others) {
    return uses.size() == others.size()
        && IntStream.range(0, uses.size()).allMatch(i -> uses.get(i).agreesWith(others.get(i)));
  }
}
