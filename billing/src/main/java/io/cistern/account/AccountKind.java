package io.cistern.account;

import com.google.common.collect.Iterables;
import io.cistern.CisternException;
import io.cistern.container.Store;
import io.cistern.ingest.records.RecordKind;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rows of an accounts file. */
public final class AccountKind implements RecordKind<AccountRow> {
  private static final String SENSORS = Account.SENSORS;
  private static final Pattern LIST_MARK =
      Pattern.compile(";|,(?![^,\\s]*=)|^\\[(?=[\"\\]])|(?<=[\"\\[])]$|\"");

  @Override
  public String key() {
    return "account_id";
  }

  @Override
  public Optional<String> columnFor(String key, List<String> all) {
    if (Labels.same(key, "sensor_id")
        && all.stream().noneMatch(other -> Labels.same(other, SENSORS))) {
      return Optional.of(SENSORS);
    }
    return Optional.of(
        Stream.concat(Account.COLUMNS.stream(), Stream.of(AccountRow.VALID_FROM))
            .filter(known -> Labels.same(known, key))
            .findFirst()
            .orElse(key));
  }

  @Override
  public boolean isTime(String column) {
    return column.equals(AccountRow.VALID_FROM);
  }

  @Override
  public boolean isId(String column) {
    return column.equals(key()) || column.equals(SENSORS);
  }

  @Override
  public boolean mayBeNumber(String column) {
    return !Account.COLUMNS.contains(column)
        && !isTime(column)
        && !column.matches("(.*_)?(id|phone|zip|postcode|code)");
  }

  /**
   * Ids may also come with commas or as a JSON array. A comma before a tag is part of an id from
   * line protocol.
   */
  @Override
  public AccountRow parse(Map<String, String> fields) {
    fields.computeIfPresent(SENSORS, (column, ids) -> LIST_MARK.matcher(ids).replaceAll(" "));
    return AccountRow.parse(fields);
  }

  /** Billing systems often export a row for each meter of an account. */
  @Override
  public void combine(List<AccountRow> earlier, AccountRow row) {
    int index = Iterables.indexOf(earlier, other -> other.validFrom().equals(row.validFrom()));
    if (index < 0) {
      earlier.add(row);
      return;
    }
    Account first = earlier.get(index).values();
    if (!withSensors(row.values(), first.sensorIds()).equals(first)) {
      throw new CisternException(
          "an earlier row has other details for the account " + FileFault.quote(first.id()));
    }
    List<String> both =
        Stream.concat(first.sensorIds().stream(), row.values().sensorIds().stream())
            .distinct()
            .toList();
    earlier.set(index, new AccountRow(withSensors(first, both), row.validFrom()));
  }

  private static Account withSensors(Account account, List<String> sensors) {
    return account.with(Map.of(SENSORS, String.join(" ", sensors)), List.of());
  }

  @Override
  public int store(Store store, List<AccountRow> rows, Collection<String> columns) {
    return new Accounts(store).putRows(rows, columns);
  }
}
