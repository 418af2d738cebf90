package io.cistern.account;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.cistern.Cursor;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.container.Sensors;
import io.cistern.container.Store;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Every account and sensor that were ever linked, found from either side, and the sensors that ever
 * had each role other than main. An entry is written before the link that it describes and is never
 * removed, so it only says where to look.
 */
public final class LinkIndex {
  public static final String CONTAINER = "METER_LINKS";

  private static final String BY_SENSOR = "sensor";
  private static final String BY_ACCOUNT = "account";
  private static final String BY_ROLE = "role";
  static final Schema SCHEMA =
      new Schema(
          List.of(
              Column.of("side", ColumnType.STRING),
              Column.of("id", ColumnType.STRING),
              Column.of("other", ColumnType.STRING)),
          3);

  private final Store store;

  public LinkIndex(Store store) {
    this.store = store;
  }

  /** Notes the sensors that accounts list, which a program that writes ACCOUNTS does not. */
  public void addListed(List<Account> accounts) {
    SetMultimap<String, String> links = LinkedHashMultimap.create();
    for (Account account : accounts) {
      account.sensorsEver().forEach(sensor -> links.put(Sensors.key(sensor), account.id()));
    }
    add(BY_SENSOR, links);
  }

  /** Returns the accounts that ever had each sensor, by {@link Sensors#key}. */
  public SetMultimap<String, String> accountsOf(Set<String> sensorKeys) {
    return find(BY_SENSOR, sensorKeys);
  }

  /** Returns the keys of the sensors that ever had a role other than main. Close it. */
  public Cursor<String> sensorsWith(String role) {
    return VersionedCollections.find(store, CONTAINER, Optional.empty())
        .map(
            rows ->
                rows.scan(KeyRange.equalTo(Key.of(BY_ROLE, role)))
                    .map(row -> String.valueOf(row.get(2))))
        .orElseGet(() -> Cursor.of(List.of()));
  }

  void addLinks(List<Meter> meters) {
    SetMultimap<String, String> links = LinkedHashMultimap.create();
    SetMultimap<String, String> roles = LinkedHashMultimap.create();
    for (Meter meter : meters) {
      if (!meter.role().equals(Meter.MAIN)) {
        roles.put(meter.role(), Sensors.key(meter.sensorId()));
      }
      if (!meter.accountId().isEmpty()) {
        links.put(Sensors.key(meter.sensorId()), meter.accountId());
      }
    }
    add(BY_SENSOR, links);
    add(BY_ROLE, roles);
    add(BY_ACCOUNT, Multimaps.invertFrom(links, LinkedHashMultimap.create()));
  }

  /** Returns the keys of the sensors whose meters ever named each account. */
  SetMultimap<String, String> sensorsNaming(Set<String> accountIds) {
    return find(BY_ACCOUNT, accountIds);
  }

  private void add(String side, SetMultimap<String, String> links) {
    if (links.isEmpty()) {
      return;
    }
    SetMultimap<String, String> known = find(side, links.keySet());
    List<Row> missing =
        links.entries().stream()
            .filter(link -> !known.containsEntry(link.getKey(), link.getValue()))
            .map(link -> SCHEMA.row(side, link.getKey(), link.getValue()))
            .toList();
    if (!missing.isEmpty()) {
      store.putCollection(ContainerInfo.collection(CONTAINER, SCHEMA)).putAll(missing);
    }
  }

  private SetMultimap<String, String> find(String side, Set<String> ids) {
    SetMultimap<String, String> found = HashMultimap.create(ids.size(), 1);
    List<KeyRange> ranges = ids.stream().map(id -> KeyRange.equalTo(Key.of(side, id))).toList();
    VersionedCollections.find(store, CONTAINER, Optional.empty())
        .ifPresent(
            rows ->
                rows.scan(ranges)
                    .forEach(
                        row -> found.put(String.valueOf(row.get(1)), String.valueOf(row.get(2)))));
    return found;
  }
}
