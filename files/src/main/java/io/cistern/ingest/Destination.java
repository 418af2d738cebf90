package io.cistern.ingest;

import io.cistern.container.ContainerInfo;
import io.cistern.container.Containers;
import io.cistern.container.SeriesLoader;
import io.cistern.container.SeriesWrite;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Where an import's readings go.
 *
 * @param catalog finds the containers that exist, like {@link Containers#findAll}
 */
public record Destination(
    Function<Collection<String>, Map<String, ContainerInfo>> catalog, SeriesLoader loader) {
  /** An empty store that keeps nothing and counts every reading as stored, for a dry run. */
  public static final Destination NOWHERE =
      new Destination(
          names -> Map.of(),
          new SeriesLoader() {
            @Override
            public String id() {
              return "";
            }

            @Override
            public Counts write(List<SeriesWrite> writes) {
              return new Counts(
                  writes.stream().mapToLong(write -> write.readings().size()).sum(), 0);
            }
          });

  /** Returns a destination that writes through a loader to the containers of a store. */
  public static Destination of(Containers containers, SeriesLoader loader) {
    return new Destination(containers::findAll, loader);
  }
}
