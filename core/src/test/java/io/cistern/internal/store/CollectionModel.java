package io.cistern.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.cistern.Order;
import io.cistern.container.ContainerInfo;
import io.cistern.container.IndexInfo;
import io.cistern.container.KeyRange;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.container.Version;
import io.cistern.internal.mapping.RowMapping;
import io.cistern.internal.store.Contract.Valve;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A collection as plain lists of what each write left, driven in step with a real one. */
final class CollectionModel implements Model {
  private record Zone(@RowKey String id, @Nullable String zone) {}

  /** A row after the write with this number. */
  private record Past(int step, Optional<Valve> row) {}

  private static final List<String> KEYS = List.of("", "a", "a b", "a#", "b", "c", "d", "é");

  private final String name;
  private final int versions;
  private final NavigableMap<String, List<Past>> writes = new TreeMap<>();

  CollectionModel(String name, int versions) {
    this.name = name;
    this.versions = versions;
  }

  @Override
  public void create(Store store) {
    writes.clear();
    store.putCollection(
        ContainerInfo.collection(name, RowMapping.of(Valve.class).schema())
            .withVersions(versions)
            .withIndexes(List.of(new IndexInfo("both", List.of("zone", "turns"), "1", true))));
  }

  @Override
  public void change(Store store, Random random, int step) {
    RowCollection<Valve> valves = store.collection(name, Valve.class);
    Valve valve = any(random);
    String id = valve.id();
    Optional<Valve> stored = at(id, step);
    switch (random.nextInt(6)) {
      case 0 -> {
        List<Valve> batch = List.of(valve, any(random), any(random));
        valves.putAll(batch);
        batch.forEach(each -> record(each.id(), step, Optional.of(each)));
      }
      case 1 -> {
        store.collection(name, Zone.class).put(new Zone(id, valve.zone()));
        record(
            id,
            step,
            Optional.of(new Valve(id, valve.zone(), stored.map(Valve::turns).orElse(null))));
      }
      case 2 -> {
        valves.remove(id);
        stored.ifPresent(row -> record(id, step, Optional.empty()));
      }
      case 3 -> {
        assertThat(valves.putIfAbsent(valve)).isEqualTo(stored.isEmpty());
        if (stored.isEmpty()) {
          record(id, step, Optional.of(valve));
        }
      }
      case 4 -> {
        Optional<Valve> changed = stored.map(row -> new Valve(id, row.zone(), valve.turns()));
        assertThat(
                valves.update(id, old -> old.map(row -> new Valve(id, row.zone(), valve.turns()))))
            .isEqualTo(changed);
        changed.ifPresent(row -> record(id, step, changed));
      }
      default -> {
        valves.put(valve);
        record(id, step, Optional.of(valve));
      }
    }
  }

  @Override
  public void checkPresent(Store store) {
    RowCollection<Valve> valves = store.collection(name, Valve.class);
    List<Valve> all = all(Integer.MAX_VALUE);
    assertThat(valves.scan(KeyRange.ALL).toList()).isEqualTo(all);
    assertThat(valves.scan(KeyRange.ALL, Order.DESCENDING).toList()).isEqualTo(Lists.reverse(all));
    assertThat(valves.scanIndex("both", KeyRange.ALL).toList())
        .isEqualTo(
            all.stream()
                .filter(valve -> valve.zone() != null)
                .sorted(
                    Comparator.comparing((Valve valve) -> String.valueOf(valve.zone()))
                        .thenComparing(valve -> Objects.requireNonNullElse(valve.turns(), -9)))
                .toList());
    for (String id : KEYS) {
      assertThat(Lists.transform(valves.history(id), Version::row))
          .isEqualTo(Lists.transform(kept(id), Past::row));
    }
  }

  @Override
  public void checkPast(Store store, Instant time, int step) {
    RowCollection<Valve> past = store.collection(name, Valve.class).asOf(time);
    List<String> reached = new ArrayList<>();
    for (String id : KEYS) {
      if (of(id).size() > versions && kept(id).get(0).step() > step) {
        Contract.assertRefused(() -> past.get(id), "all later");
      } else {
        reached.add(id);
      }
    }
    assertThat(past.getAll(reached)).isEqualTo(Lists.transform(reached, id -> at(id, step)));
    if (reached.equals(KEYS)) {
      assertThat(past.scan(KeyRange.ALL).toList()).isEqualTo(all(step));
    }
  }

  private static Valve any(Random random) {
    return new Valve(
        KEYS.get(random.nextInt(KEYS.size())),
        random.nextInt(4) == 0 ? null : "z ".repeat(random.nextInt(3)),
        random.nextInt(4) == 0 ? null : random.nextInt(-2, 12));
  }

  private void record(String id, int step, Optional<Valve> row) {
    writes.computeIfAbsent(id, key -> new ArrayList<>()).add(new Past(step, row));
  }

  private List<Past> of(String id) {
    return writes.getOrDefault(id, List.of());
  }

  private List<Past> kept(String id) {
    return of(id).subList(Math.max(0, of(id).size() - versions), of(id).size());
  }

  private Optional<Valve> at(String id, int step) {
    return Lists.reverse(of(id)).stream()
        .filter(past -> past.step() <= step)
        .findFirst()
        .flatMap(Past::row);
  }

  private List<Valve> all(int step) {
    return writes.keySet().stream().flatMap(id -> at(id, step).stream()).toList();
  }
}
