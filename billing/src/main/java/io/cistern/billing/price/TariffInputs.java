package io.cistern.billing.price;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.cistern.account.Account;
import io.cistern.table.Labels;
import io.cistern.tariff.Tariff;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an account gives a tariff to calculate with.
 *
 * @param ignored its columns that have the name of a calculated part, such as a payment plan called
 *     {@code Budget}, and that its column {@code overrides} does not list
 */
public record TariffInputs(Map<String, String> attributes, List<String> ignored) {
  private static final String MONTH = "usage_month";
  private static final String OVERRIDES = "overrides";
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
        Maps.filterKeys(account.attributes(), name -> !ignored.contains(name)), ignored);
  }

  /** Returns whether the price may differ from month to month. */
  boolean isSeasonal(Account account, Tariff tariff) {
    return !hasMonth() && tariff.asksFor(account.rateClass(), MONTH);
  }

  /** Returns the attributes with a month, unless the account has its own. */
  Map<String, String> in(int month) {
    Map<String, String> all = new HashMap<>(attributes);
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
