package io.cistern.datastream;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimap;
import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.container.Names;
import io.cistern.container.Store;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The datastreams and annotations of a store, each read once, so that all of one read or one change
 * works from the same definitions. Thread-safe.
 */
final class Registry {
  /** The most datastreams that one read may open, counting each use. */
  static final int MAX_LINEAGE = 200;

  /** The most derivations on top of one another. Each total reads its input twice. */
  static final int MAX_DEPTH = 10;

  final DefinitionTable streamTable;
  final DefinitionTable annotationTable;

  private final AnnotationTargets targets;
  private final Optional<Instant> asOf;
  private final Map<String, Optional<Datastream>> streams = new ConcurrentHashMap<>();
  private final Supplier<Index> index = Suppliers.memoize(this::loadAll);
  private final Supplier<Boolean> hasTargets;
  private final Map<List<String>, List<Annotation>> byIds = new ConcurrentHashMap<>();
  private boolean annotationsProposed;

  /** The annotations in the order in which they were made, and their positions by target. */
  private static final class Index {
    final List<Annotation> all = new ArrayList<>();
    final Map<String, Integer> byId = new HashMap<>();
    final Multimap<String, Integer> byStream = HashMultimap.create();
    final Multimap<String, Integer> byStation = HashMultimap.create();
    long nextPlace;

    void put(Annotation annotation) {
      int position = byId.computeIfAbsent(Names.fold(annotation.id()), id -> all.size());
      if (position == all.size()) {
        all.add(annotation);
      }
      all.set(position, annotation);
      annotation.datastreams().forEach(id -> byStream.put(Names.fold(id), position));
      annotation.stations().forEach(name -> byStation.put(Names.fold(name), position));
    }
  }

  Registry(Store store, Optional<Instant> asOf) {
    this.asOf = asOf;
    this.streamTable = new DefinitionTable(store, Datastreams.CONTAINER, asOf);
    this.annotationTable = new DefinitionTable(store, Datastreams.ANNOTATIONS, asOf);
    this.targets = new AnnotationTargets(store);
    this.hasTargets = Suppliers.memoize(() -> annotationTable.exists() && targets.isComplete());
  }

  static Datastream stream(DefinitionTable.Entry entry) {
    return new DefinitionReader(() -> ZoneOffset.UTC)
        .datastream(entry.definition())
        .withVersion(entry.version());
  }

  static Annotation annotation(DefinitionTable.Entry entry) {
    Annotation read = new DefinitionReader(() -> ZoneOffset.UTC).annotation(entry.definition());
    return read.with(entry.version(), read.enabled());
  }

  private List<Annotation> load(List<String> ids) {
    return annotationTable.getAll(ids).stream()
        .sorted(Comparator.comparingLong(DefinitionTable.Entry::place))
        .map(Registry::annotation)
        .toList();
  }

  /** Indexes annotations that are about to be stored, and any stored before there was an index. */
  void addTargets(List<Annotation> annotations) {
    List<Annotation> all = new ArrayList<>(annotations);
    if (!hasTargets.get()) {
      for (Annotation known : annotations()) {
        // A read of the past finds an annotation by what it named then.
        annotationTable
            .history(known.id(), Registry::annotation)
            .forEach(version -> version.row().ifPresent(all::add));
      }
    }
    targets.add(all);
  }

  private Index loadAll() {
    Index loaded = new Index();
    List<DefinitionTable.Entry> entries = annotationTable.scan().toList();
    entries.sort(Comparator.comparingLong(DefinitionTable.Entry::place));
    for (DefinitionTable.Entry entry : entries) {
      loaded.put(annotation(entry));
      loaded.nextPlace = entry.place() + 1;
    }
    return loaded;
  }

  Optional<Instant> asOf() {
    return asOf;
  }

  Optional<Datastream> find(String id) {
    return Datastream.ofColumn(id)
        .or(
            () ->
                streams.computeIfAbsent(
                    Names.fold(id), k -> streamTable.get(k).map(Registry::stream)));
  }

  Datastream require(String id) {
    return find(id).orElseThrow(() -> new NotFoundException("Cannot find the datastream " + id));
  }

  List<Annotation> annotations() {
    return Collections.unmodifiableList(index.get().all);
  }

  long nextPlace() {
    return index.get().nextPlace;
  }

  /** Returns the annotations of a datastream or its station, in the order that they were made. */
  List<Annotation> annotationsOn(Datastream stream) {
    if (!annotationsProposed && hasTargets.get()) {
      return byIds
          .computeIfAbsent(targets.idsFor(stream).stream().sorted().toList(), this::load)
          .stream()
          .filter(a -> a.concerns(stream))
          .toList();
    }
    Index known = index.get();
    Set<Integer> positions = new TreeSet<>(known.byStream.get(Names.fold(stream.id())));
    positions.addAll(known.byStation.get(Names.fold(stream.station())));
    return positions.stream().map(known.all::get).filter(a -> a.concerns(stream)).toList();
  }

  List<Annotation> enabledOn(Datastream stream) {
    return annotationsOn(stream).stream().filter(Annotation::enabled).toList();
  }

  /** Takes a definition as stored, to check it first. For a registry that no other thread has. */
  void propose(Datastream stream) {
    streams.put(Names.fold(stream.id()), Optional.of(stream));
  }

  /** Takes an annotation as stored, to check it first. For a registry that no other thread has. */
  void propose(Annotation annotation) {
    annotationsProposed = true;
    index.get().put(annotation);
  }

  /** Returns a datastream and all that it is derived from, and refuses a cycle. */
  List<Datastream> checkLineage(Datastream stream) {
    List<Datastream> lineage = new ArrayList<>();
    descend(stream, List.of(), lineage);
    return lineage;
  }

  private void descend(Datastream stream, List<String> path, List<Datastream> lineage) {
    List<String> longer = ImmutableList.<String>builder().addAll(path).add(stream.id()).build();
    String refusal = "Cannot derive the datastream " + longer.get(0) + ": ";
    if (path.contains(stream.id())) {
      throw new CisternException(refusal + "there is a cycle, " + String.join(" -> ", longer));
    }
    if (path.size() > MAX_DEPTH) {
      throw new CisternException(refusal + "it is derived in more than " + MAX_DEPTH + " steps");
    }
    lineage.add(stream);
    if (lineage.size() > MAX_LINEAGE) {
      throw new CisternException(refusal + "it reads more than " + MAX_LINEAGE + " datastreams");
    }
    for (String id : stream.inputs()) {
      Datastream input =
          find(id)
              .orElseThrow(() -> new CisternException(refusal + "its input " + id + " is unknown"));
      descend(input, longer, lineage);
    }
  }
}
