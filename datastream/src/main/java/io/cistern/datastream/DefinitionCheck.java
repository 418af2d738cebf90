package io.cistern.datastream;

import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.UnavailableException;
import io.cistern.datastream.source.Source;
import io.cistern.datastream.source.Sources;
import io.cistern.unit.Units;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks that a datastream can be read with its annotations, before either is saved. */
final class DefinitionCheck {
  private final Registry registry;
  private final Sources sources;
  private final Map<Source, Optional<Set<String>>> columns = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  DefinitionCheck(Registry registry, Sources sources) {
    this.registry = registry;
    this.sources = sources;
  }

  /** Returns what could not be checked so far. */
  List<String> warnings() {
    return List.copyOf(warnings);
  }

  void checkDefinition(Datastream stream) {
    List<Datastream> lineage = registry.checkLineage(stream);
    try {
      if (!stream.unit().isEmpty()) {
        Units.check(stream.unit());
      }
      checkPieces(stream, TimeRange.ALL);
      for (Datastream input : lineage) {
        if (Datastream.ofColumn(input.id()).isPresent()) {
          checkPieces(input, TimeRange.ALL);
        }
      }
    } catch (CisternException e) {
      throw Stitcher.naming("save", stream, e);
    }
  }

  void checkAnnotated(Datastream stream, TimeRange range) {
    try {
      checkPieces(stream, range);
    } catch (CisternException e) {
      throw Stitcher.naming("annotate", stream, e);
    }
  }

  private void checkPieces(Datastream stream, TimeRange range) {
    for (Piece piece : Piece.cut(stream, registry.enabledOn(stream), range)) {
      Transform transform = new Transform(stream, piece, false, Optional.empty());
      piece.config().ifPresent(config -> checkColumns(config.source(), transform));
    }
  }

  private void checkColumns(Source source, Transform transform) {
    Optional<Set<String>> known = columns.computeIfAbsent(source, this::lookUp);
    for (String column : transform.columns()) {
      if (known.isPresent() && !known.get().contains(column)) {
        throw new CisternException(
            "%s needs '%s', which is no attribute and no numeric column of %s: that has %s"
                .formatted(transform.userOf(column), column, source, known.get()));
      }
    }
  }

  /** A server that is down for now must not keep anyone from saving a correction. */
  private Optional<Set<String>> lookUp(Source source) {
    try {
      Optional<Set<String>> known = sources.open(source, Optional.empty()).columns();
      if (known.isEmpty()) {
        warnings.add("Not checked: " + source + " has no points, so check its spelling");
      }
      return known;
    } catch (UnavailableException e) {
      if (source instanceof Source.Container) {
        throw e;
      }
      warnings.add("Not checked: " + source + ". " + e.getMessage());
      return Optional.empty();
    }
  }
}
