package io.cistern.container;

import io.cistern.Cursor;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The catalog of a store. Names are found in any case. Once a change has returned, every client
 * sees it. Thread-safe.
 */
public interface Containers {
  Optional<ContainerInfo> find(String name);

  /** Looks many names up in one round of requests. The result is keyed by the names as given. */
  Map<String, ContainerInfo> findAll(Collection<String> names);

  /** Lists the containers whose names begin with the prefix, lazily, in case-folded order. */
  Cursor<ContainerInfo> list(String prefix);

  /** Lists the names from {@code from} up to, but without, {@code to}, in case-folded order. */
  Cursor<ContainerInfo> list(String from, String to);

  /**
   * Creates the containers that are absent, and adds to the others the columns that they lack. A
   * different kind, key or column type is refused. Returns each container as it now is.
   */
  List<ContainerInfo> putAll(List<ContainerInfo> containers);

  void addColumn(String container, Column column);

  /** Drops a column. One that is added later under the same name starts empty. */
  void dropColumn(String container, String column);

  void renameColumn(String container, String column, String newName);

  /** Sets how many versions of each cell a collection keeps from now on. */
  void setVersions(String container, int versions);

  /** Sets or lifts a time series' expiry. What has expired already stays so. */
  void setExpiry(String container, Optional<Duration> age);

  /** Drops a container with its data, and returns whether it existed. */
  boolean drop(String name);
}
