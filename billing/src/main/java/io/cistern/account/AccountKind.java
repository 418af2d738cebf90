package io.cistern.account;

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
public final class AccountKind implements RecordKind<Account> {
  private static final String SENSORS = "sensor_ids";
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
        Account.COLUMNS.stream().filter(known -> Labels.same(known, key)).findFirst().orElse(key));
  }

  @Override
  public boolean isId(String column) {
    return column.equals(key()) || column.equals(SENSORS);
  }

  @Override
  public boolean mayBeNumber(String column) {
    return !Account.COLUMNS.contains(column)
        && !column.matches("(.*_)?(id|phone|zip|postcode|code)");
  }

  /**
   * Ids may also come with commas or as a JSON array. A comma before a tag is part of an id from
   * line protocol.
   */
  @Override
  public Account parse(Map<String, String> fields) {
    fields.computeIfPresent(SENSORS, (column, ids) -> LIST_MARK.matcher(ids).replaceAll(" "));
    return Account.parse(fields);
  }

  /** Billing systems often export a row for each meter of an account. */
  @Override
  public void combine(List<Account> earlier, Account row) {
    if (earlier.isEmpty()) {
      earlier.add(row);
      return;
    }
    Account first = earlier.get(0);
    if (!withSensors(row, first.sensorIds()).equals(first)) {
      throw new CisternException(
          "an earlier row has other details for the account " + FileFault.quote(row.id()));
    }
    earlier.set(
        0,
        withSensors(
            first,
            Stream.concat(first.sensorIds().stream(), row.sensorIds().stream())
                .distinct()
                .toList()));
  }

  private static Account withSensors(Account account, List<String> sensors) {
    return new Account(
        account.id(),
        account.name(),
        account.address(),
        account.email(),
        sensors,
        account.tariff(),
        account.rateClass(),
        account.attributes());
  }

  @Override
  public int store(Store store, List<Account> rows, Collection<String> columns) {
    return new Accounts(store).putAll(rows, columns);
  }
}
