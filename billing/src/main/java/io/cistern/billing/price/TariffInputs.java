package io.cistern.billing.price;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.cistern.account.Account;
import io.cistern.container.Names;
import io.cistern.table.Labels;
import io.cistern.tariff.Tariff;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What an account gives a tariff to calculate with.
 *
 * @param ignored its columns that have the name of a calculated part, such as a payment plan called
 *     {@code Budget}, and that its column {@code overrides} does not list; and those that the
 *     calendar replaces
 * @param values what the calendar gives
 */
public record TariffInputs(
    Map<String, String> attributes, List<String> ignored, Map<String, String> values) {
  private static final String MONTH = "usage_month";

  /** The attribute that lists the columns which replace calculated parts. */
  public static final String OVERRIDES = "overrides";

  private static final Splitter NAMES = Splitter.on(CharMatcher.anyOf(",; ")).omitEmptyStrings();

  static TariffInputs of(Account account, Tariff tariff) {
    List<String> ignored = new ArrayList<>(0);
    account
        .attributes()
        .forEach(
            (name, value) -> {
              if (tariff.calculates(account.rateClass(), name, value)
                  && !overrides(account, name)) {
                ignored.add(name);
              }
            });
    return new TariffInputs(
        Maps.filterKeys(account.attributes(), name -> !ignored.contains(name)), ignored, Map.of());
  }

  /** Returns whether an account has a column, and says that it is to replace any other value. */
  static boolean insistsOn(Account account, String column) {
    return !account.attribute(column).isEmpty() && overrides(account, column);
  }

  /** Returns these inputs with the calendar's values in place of the account's. */
  TariffInputs with(Map<String, String> calendar) {
    if (calendar.isEmpty()) {
      return this;
    }
    List<String> replaced =
        attributes.keySet().stream()
            .filter(name -> calendar.containsKey(Names.fold(name)))
            .toList();
    return new TariffInputs(
        Maps.filterKeys(attributes, name -> !replaced.contains(name)),
        Stream.concat(ignored.stream(), replaced.stream()).toList(),
        calendar);
  }

  /** Returns whether the price may differ from month to month. */
  boolean isSeasonal(Account account, Tariff tariff) {
    return !hasMonth() && tariff.asksFor(account.rateClass(), MONTH);
  }

  /** Returns the attributes with a month, unless the account has its own. */
  Map<String, String> in(int month) {
    Map<String, String> all = new HashMap<>(attributes);
    all.putAll(values);
    if (!hasMonth()) {
      all.put(MONTH, Integer.toString(month));
    }
    return all;
  }

  private boolean hasMonth() {
    return attributes.keySet().stream().anyMatch(MONTH::equalsIgnoreCase);
  }

  private static boolean overrides(Account account, String column) {
    return account.attributes().entrySet().stream()
        .filter(attribute -> attribute.getKey().equalsIgnoreCase(OVERRIDES))
        .flatMap(attribute -> NAMES.splitToStream(attribute.getValue()))
        .anyMatch(listed -> Labels.same(listed, column));
  }
}
