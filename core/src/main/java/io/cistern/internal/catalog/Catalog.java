package io.cistern.internal.catalog;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Names;
import io.cistern.internal.catalog.CatalogTable.Entry;
import io.cistern.internal.catalog.CatalogTable.Swap;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.TableSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds, makes, alters and drops containers. Lookups are cached, so call {@link #get} for every
 * operation rather than keep a definition. A change returns only when every client's next lookup
 * will see it, which takes one lease. Thread-safe.
 */
public final class Catalog {
  /** The catalog table. Every version is kept, so a row holds its schema's history. */
  public static final TableSpec TABLE =
      new TableSpec(
          CatalogTable.TABLE,
          List.of(new TableSpec.Family(CatalogTable.FAMILY, TableSpec.ALL_VERSIONS, true)));

  private final CatalogTable table;
  private final DefinitionCache cache;
  private final Listings listings;
  private final Contents contents;

  /** Opens the catalog. Every client of a store must use the same lease. */
  public Catalog(Storage storage, Duration lease, Contents contents) {
    this.table = new CatalogTable(storage);
    this.cache = new DefinitionCache(storage, lease);
    this.listings = new Listings(storage);
    this.contents = contents;
  }

  /** Returns a container's definition, or fails with {@link NotFoundException}. */
  public Definition get(String name) {
    return find(name).orElseThrow(() -> absent(name));
  }

  public Optional<Definition> find(String name) {
    return findAll(List.of(name)).get(0);
  }

  /**
   * Returns an object that stands for what this client has cached. A definition, or the sensors'
   * prefix, that is looked up after this call may be kept for as long as it returns the same one.
   */
  public Object edition() {
    return cache.edition();
  }

  /** Looks many names up in at most one round of requests: one answer for each name. */
  public List<Optional<Definition>> findAll(List<String> names) {
    Map<String, Definition> cached = cache.current();
    List<Optional<Definition>> found = new ArrayList<>(names.size());
    List<Integer> missing = new ArrayList<>();
    for (String name : names) {
      Definition definition = cached.get(Names.fold(name));
      // HBase refuses row keys that are empty or too long, and no container has such a name.
      if (definition == null && !name.isEmpty() && name.length() <= Names.MAX_LENGTH) {
        missing.add(found.size());
      }
      found.add(Optional.ofNullable(definition));
    }
    if (!missing.isEmpty()) {
      List<Optional<Entry>> entries = table.read(Lists.transform(missing, names::get));
      for (int i = 0; i < missing.size(); i++) {
        found.set(
            missing.get(i),
            entries.get(i).filter(Entry::isLive).map(live -> remember(cached, live.definition())));
      }
    }
    return found;
  }

  /** Lists the containers whose names begin with the prefix. */
  public Cursor<Definition> list(String prefix) {
    return list(RowRange.prefix(CatalogTable.key(prefix)));
  }

  /**
   * Visits all that {@link #list(String)} gives. A long listing is quicker when asked for again.
   */
  public void forEach(String prefix, Consumer<Definition> action) {
    listings.forEach(prefix, cache.current(), () -> list(prefix), action);
  }

  /** Lists the names from {@code from} up to, but without, {@code to}. Empty bounds are open. */
  public Cursor<Definition> list(String from, String to) {
    return list(new RowRange(CatalogTable.key(from), CatalogTable.key(to)));
  }

  /** Returns the folded names of the containers made, altered or dropped after a settled time. */
  public Set<String> namesChangedAfter(Instant time) {
    return Set.copyOf(table.namesChangedAfter(time.toEpochMilli()).toList());
  }

  private Cursor<Definition> list(RowRange range) {
    Map<String, Definition> cached = cache.current();
    return table.scanLive(range).map(definition -> remember(cached, definition));
  }

  /** Creates the absent containers and extends the others. One conflict refuses them all. */
  public List<Definition> putAll(List<ContainerInfo> wanted) {
    Map<String, Definition> cached = cache.current();
    Definition[] result = new Definition[wanted.size()];
    List<Integer> pending = new ArrayList<>();
    for (int i = 0; i < result.length; i++) {
      Definition known = cached.get(Names.fold(wanted.get(i).name()));
      if (known != null && known.extendedTo(wanted.get(i)).equals(known)) {
        result[i] = known;
      } else {
        pending.add(i);
      }
    }
    boolean extended = false;
    while (!pending.isEmpty()) {
      List<Optional<Entry>> entries =
          table.read(Lists.transform(pending, i -> wanted.get(i).name()));
      List<Integer> swapped = new ArrayList<>();
      List<Swap> swaps = new ArrayList<>();
      for (int p = 0; p < pending.size(); p++) {
        int i = pending.get(p);
        Optional<Definition> live = entries.get(p).filter(Entry::isLive).map(Entry::definition);
        // After a conflict, the caller's next try must see what it conflicted with.
        live.ifPresent(stored -> remember(cached, stored));
        result[i] =
            live.map(stored -> stored.extendedTo(wanted.get(i)))
                .orElseGet(() -> contents.define(wanted.get(i)));
        if (!live.equals(Optional.of(result[i]))) {
          // Whoever has cached a column without its measurement asks before using it for one.
          extended |= live.isPresent() && live.get().schema().size() < result[i].schema().size();
          swapped.add(i);
          swaps.add(new Swap(entries.get(p), Entry.live(result[i])));
        }
      }
      boolean[] applied = apply(swaps);
      pending =
          IntStream.range(0, applied.length)
              .filter(s -> !applied[s])
              .mapToObj(swapped::get)
              .toList();
    }
    if (extended) {
      cache.invalidateEverywhere();
    } else {
      Arrays.stream(result).forEach(definition -> remember(cached, definition));
    }
    return List.of(result);
  }

  /**
   * Creates the containers that are not cached, if they never existed, and returns their names. It
   * does not read first, so it is the quickest way for those that a lookup has just missed.
   */
  public Set<String> createUncached(List<ContainerInfo> wanted) {
    Map<String, Definition> cached = cache.current();
    List<Swap> swaps =
        wanted.stream()
            .filter(info -> cached.get(Names.fold(info.name())) == null)
            .map(info -> new Swap(Optional.empty(), Entry.live(contents.define(info))))
            .toList();
    boolean[] applied = apply(swaps);
    return IntStream.range(0, applied.length)
        .filter(i -> applied[i])
        .mapToObj(i -> remember(cached, swaps.get(i).to().definition()).name())
        .collect(Collectors.toSet());
  }

  /** Changes a definition atomically. The function runs again if another client came between. */
  public Definition alter(String name, UnaryOperator<Definition> change) {
    while (true) {
      Entry old = table.read(name).filter(Entry::isLive).orElseThrow(() -> absent(name));
      Definition changed = change.apply(old.definition());
      if (apply(List.of(new Swap(Optional.of(old), Entry.live(changed))))[0]) {
        cache.invalidateEverywhere();
        return changed;
      }
    }
  }

  /**
   * Tries once to change many time series, and waits out one lease for them all.
   *
   * @return those that are now as the change leaves them: not one that is gone, or that another
   *     client changed in between
   */
  public List<Definition> alterAll(List<String> names, UnaryOperator<Definition> change) {
    List<Definition> done = new ArrayList<>();
    List<Swap> swaps = new ArrayList<>();
    for (Optional<Entry> entry : table.read(names)) {
      Definition old = entry.filter(Entry::isLive).map(Entry::definition).orElse(null);
      if (old != null && old.info().kind() == ContainerInfo.Kind.TIME_SERIES) {
        Definition changed = change.apply(old);
        if (changed.equals(old)) {
          done.add(old);
        } else {
          swaps.add(new Swap(entry, Entry.live(changed)));
        }
      }
    }
    boolean[] applied = apply(swaps);
    cache.invalidateEverywhere();
    IntStream.range(0, applied.length)
        .filter(i -> applied[i])
        .forEach(i -> done.add(swaps.get(i).to().definition()));
    return done;
  }

  /** Drops a container with its data, and returns whether it existed. */
  public boolean drop(String name) {
    while (true) {
      Optional<Entry> old = table.read(name);
      if (old.isEmpty()) {
        return false;
      }
      // Dropping what is dropped already finishes the work of a client that died halfway.
      Entry dropped = Entry.dropped(old.get().definition());
      if (table.swap(List.of(new Swap(old, dropped)))[0]) {
        cache.invalidateEverywhere();
        purge(dropped);
        return old.get().isLive();
      }
    }
  }

  /** Returns what the names of the sensors' containers begin with, if that was ever set. */
  public Optional<String> sensorPrefix() {
    return cache.sensorPrefix();
  }

  public void setSensorPrefix(String prefix) {
    cache.setSensorPrefix(prefix);
  }

  /**
   * Returns whether readings may be in the journal. It is read with the lease, so it costs nothing.
   */
  public boolean hasJournal() {
    return cache.hasJournal();
  }

  /** Does as {@link #hasJournal} for a store that is not open. */
  public static boolean namesJournal(Storage storage) {
    return new DefinitionCache(storage, Duration.ZERO).hasJournal();
  }

  /** Returns once every client looks in the journal, so that it may be written to. */
  public void announceJournal() {
    cache.announceJournal();
  }

  private boolean[] apply(List<Swap> swaps) {
    for (Swap swap : swaps) {
      swap.from().filter(old -> !old.isLive()).ifPresent(this::purge);
      contents.prepare(swap.to().definition().info());
    }
    Stopwatch watch = Stopwatch.createStarted();
    boolean[] applied = swaps.isEmpty() ? new boolean[0] : table.swap(swaps);
    if (watch.elapsed().compareTo(Listings.SLOW_CHANGE) > 0) {
      cache.invalidateEverywhere();
    }
    return applied;
  }

  private void purge(Entry dropped) {
    String name = dropped.definition().name();
    contents.purge(dropped.definition(), () -> table.read(name).filter(Entry::isLive).isEmpty());
  }

  private static Definition remember(Map<String, Definition> cached, Definition definition) {
    if (cached.size() >= DefinitionCache.MOST_ENTRIES) {
      cached.clear();
    }
    cached.put(Names.fold(definition.name()), definition);
    return definition;
  }

  private static NotFoundException absent(String name) {
    return new NotFoundException("Cannot find the container " + name);
  }
}
