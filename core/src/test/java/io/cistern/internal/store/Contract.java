package io.cistern.internal.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.container.ContainerInfo;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.container.Version;
import io.cistern.internal.mapping.RowMapping;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the parts of the store's contract share. Tests share a store, and keep apart by name. */
public abstract class Contract {
  static class AccountRecord {
    @RowKey @Nullable String accountId;
    @Nullable String billingName;
    @Nullable String billingAddress;
    @Nullable String billingEmail;
    String @Nullable [] sensorIds;
  }

  static class SensorReading {
    @RowKey @Nullable Date timestamp;
    double liters;
    double psi;
  }

  record Valve(@RowKey String id, @Nullable String zone, @Nullable Integer turns) {}

  record Reading(@RowKey Instant time, @Nullable Double liters, @Nullable Double psi) {}

  static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");

  final String name = StoreFixture.newName();

  protected abstract StoreFixture fixture();

  Store store() {
    return fixture().store();
  }

  Store other() {
    return fixture().other();
  }

  RowCollection<Valve> valves() {
    return store().putCollection(name, Valve.class);
  }

  RowCollection<Valve> valves(UnaryOperator<ContainerInfo> options) {
    store()
        .putCollection(
            options.apply(ContainerInfo.collection(name, RowMapping.of(Valve.class).schema())));
    return store().collection(name, Valve.class);
  }

  static List<String> ids(Cursor<Valve> valves) {
    return valves.map(Valve::id).toList();
  }

  static <R> List<@Nullable R> rows(List<Version<R>> history) {
    List<@Nullable R> rows = new ArrayList<>();
    history.forEach(version -> rows.add(version.row().orElse(null)));
    return rows;
  }

  static void assertRefused(Runnable call, String... words) {
    assertThatThrownBy(call::run)
        .isInstanceOf(CisternException.class)
        .hasMessageContainingAll(words);
  }
}
