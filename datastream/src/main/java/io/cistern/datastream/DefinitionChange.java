package io.cistern.datastream;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.container.Names;
import io.cistern.container.Store;
import io.cistern.datastream.source.Sources;
import io.cistern.internal.text.Json;
import io.cistern.yaml.YamlNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One change of definitions. Nothing is written unless all of it passes the checks. */
final class DefinitionChange {
  private final Registry registry;
  private final DefinitionCheck check;

  DefinitionChange(Store store, Sources sources) {
    this.registry = new Registry(store, Optional.empty());
    this.check = new DefinitionCheck(registry, sources);
  }

  Saved<Datastream> putDatastreams(List<Datastream> streams) {
    checkDistinct("datastream", Lists.transform(streams, Datastream::id));
    streams.forEach(stream -> checkReadsBack(Definitions.toMap(stream), Registry::stream));
    streams.forEach(registry::propose);
    streams.forEach(check::checkDefinition);
    // Inputs go first, so that no reader meets a datastream whose input is still to come.
    Map<String, Integer> versions = new HashMap<>();
    streams.stream()
        .sorted(Comparator.comparingInt(stream -> registry.checkLineage(stream).size()))
        .forEach(
            s ->
                versions.put(
                    s.id(),
                    registry.streamTable.put(
                        s.id(), Definitions.toMap(s), 0, OptionalInt.empty())));
    return new Saved<>(
        streams.stream().map(s -> s.withVersion(versions.getOrDefault(s.id(), 0))).toList(),
        check.warnings());
  }

  Saved<Annotation> putAnnotations(List<Annotation> annotations, OptionalInt replaces) {
    checkDistinct("annotation", Lists.transform(annotations, Annotation::id));
    annotations.forEach(a -> checkReadsBack(Definitions.toMap(a), Registry::annotation));
    annotations.forEach(registry::propose);
    Supplier<List<Datastream>> stored =
        Suppliers.memoize(() -> registry.streamTable.scan().map(Registry::stream).toList());
    Map<Datastream, TimeRange> touched = new LinkedHashMap<>();
    for (Annotation annotation : annotations) {
      for (Datastream target : targets(annotation, stored)) {
        touched.merge(target, annotation.span(), DefinitionChange::around);
      }
    }
    touched.forEach(check::checkAnnotated);
    registry.addTargets(annotations);
    List<Annotation> saved = new ArrayList<>();
    for (Annotation annotation : annotations) {
      long place = registry.nextPlace() + saved.size();
      int version =
          registry.annotationTable.put(
              annotation.id(), Definitions.toMap(annotation), place, replaces);
      saved.add(annotation.with(version, annotation.enabled()));
    }
    return new Saved<>(saved, check.warnings());
  }

  /** Returns the datastreams to check. Switching an annotation off is always allowed. */
  private List<Datastream> targets(Annotation annotation, Supplier<List<Datastream>> stored) {
    List<Datastream> targets = new ArrayList<>();
    if (!annotation.enabled()) {
      return targets;
    }
    String refusal = "Cannot save the annotation " + annotation.id() + ": ";
    for (String id : annotation.datastreams()) {
      targets.add(
          registry
              .find(id)
              .orElseThrow(() -> new CisternException(refusal + "there is no datastream " + id)));
    }
    for (String station : annotation.stations()) {
      if (!targets.addAll(
          stored.get().stream().filter(s -> s.station().equalsIgnoreCase(station)).toList())) {
        throw new CisternException(refusal + "no datastream has the station " + station);
      }
    }
    return targets;
  }

  private static TimeRange around(TimeRange one, TimeRange other) {
    return new TimeRange(
        Comparators.min(one.from(), other.from()), Comparators.max(one.to(), other.to()));
  }

  /** A definition that was built in Java has not been through the reader's checks yet. */
  private static void checkReadsBack(
      Map<String, Object> definition, Consumer<DefinitionTable.Entry> reader) {
    YamlNode.Place place = new YamlNode.Place("the definition " + definition.get("id"), 1);
    reader.accept(
        new DefinitionTable.Entry(
            0, 0, DefinitionTable.node(place, Json.MAPPER.valueToTree(definition))));
  }

  private static void checkDistinct(String kind, List<String> ids) {
    Set<String> seen = new HashSet<>();
    for (String id : ids) {
      try {
        Names.checkContainer(id);
      } catch (CisternException e) {
        throw new CisternException(
            String.valueOf(e.getMessage()).replaceFirst("a container", "the " + kind), e);
      }
      if (!seen.add(Names.fold(id))) {
        throw new CisternException("Cannot save the " + kind + " " + id + ": it is given twice");
      }
    }
  }
}
