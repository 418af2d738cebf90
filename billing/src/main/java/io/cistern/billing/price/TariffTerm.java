package io.cistern.billing.price;

import com.google.common.collect.Comparators;
import io.cistern.tariff.Tariff;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** The days of a period for which one version of a tariff is in force. */
public record TariffTerm(String tariffId, Tariff tariff, LocalDate from, LocalDate to) {
  /** Returns its days cut at the start of each month. */
  List<TariffTerm> byMonth() {
    List<TariffTerm> months = new ArrayList<>();
    for (LocalDate start = from; start.isBefore(to); ) {
      LocalDate end = Comparators.min(to, start.withDayOfMonth(1).plusMonths(1));
      months.add(during(start, end));
      start = end;
    }
    return months;
  }

  TariffTerm during(LocalDate start, LocalDate end) {
    return new TariffTerm(tariffId, tariff, start, end);
  }
}
