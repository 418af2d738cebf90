package io.cistern.account;

import io.cistern.CisternException;
import io.cistern.container.Store;
import io.cistern.ingest.records.RecordKind;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rows of a calendar file. */
final class CalendarKind implements RecordKind<Map<String, String>> {
  @Override
  public String key() {
    return UtilityCalendar.MONTH;
  }

  @Override
  public String fold(String key) {
    return UtilityCalendar.keyOf(key).orElse(key);
  }

  @Override
  public Optional<String> columnFor(String key, List<String> all) {
    return Optional.of(key).filter(UtilityCalendar::mayHold);
  }

  @Override
  public boolean isId(String column) {
    return false;
  }

  @Override
  public boolean mayBeNumber(String column) {
    return !column.equals(key());
  }

  @Override
  public Map<String, String> parse(Map<String, String> fields) {
    return UtilityCalendar.checked(fields);
  }

  @Override
  public void combine(List<Map<String, String>> earlier, Map<String, String> row) {
    if (earlier.isEmpty()) {
      earlier.add(row);
    } else if (!earlier.contains(row)) {
      throw new CisternException("an earlier row has other values for that month");
    }
  }

  @Override
  public int store(Store store, List<Map<String, String>> rows, Collection<String> columns) {
    return UtilityCalendar.putAll(store, rows);
  }
}
