package io.cistern.account;

import com.google.common.base.Strings;
import io.cistern.CisternException;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A row of an accounts file.
 *
 * @param validFrom the first day of its values; empty if they hold from the beginning
 */
public record AccountRow(Account values, Optional<LocalDate> validFrom) {
  public static final String VALID_FROM = "valid_from";

  /** Reads a row as {@link Account#parse} does, and its {@code valid_from}. */
  public static AccountRow parse(Map<String, String> fields) {
    Map<String, String> values = new HashMap<>(fields);
    String date = Strings.nullToEmpty(values.remove(VALID_FROM)).strip();
    try {
      return new AccountRow(
          Account.parse(values),
          date.isEmpty() ? Optional.empty() : Optional.of(LocalDate.parse(date)));
    } catch (DateTimeParseException e) {
      throw new CisternException(
          "Cannot use '" + date + "' as valid_from: write a date like 2026-08-01", e);
    }
  }

  /** Returns the rows that give an account with all its dates. */
  static List<AccountRow> of(Account account) {
    List<AccountRow> rows = new ArrayList<>(1);
    rows.add(new AccountRow(account.on(LocalDate.MIN), Optional.empty()));
    account.dates().forEach(day -> rows.add(new AccountRow(account.on(day), Optional.of(day))));
    return rows;
  }
}
