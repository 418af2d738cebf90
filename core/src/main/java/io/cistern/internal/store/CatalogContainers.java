package io.cistern.internal.store;

import io.cistern.Cursor;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Containers;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.Storage;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The catalog as programs see it. */
final class CatalogContainers implements Containers {
  private final Catalog catalog;
  private final Storage storage;

  CatalogContainers(Catalog catalog, Storage storage) {
    this.catalog = catalog;
    this.storage = storage;
  }

  @Override
  public Optional<ContainerInfo> find(String name) {
    return catalog.find(name).map(Definition::info);
  }

  @Override
  public Map<String, ContainerInfo> findAll(Collection<String> names) {
    List<String> wanted = List.copyOf(names);
    List<Optional<Definition>> definitions = catalog.findAll(wanted);
    Map<String, ContainerInfo> found = new LinkedHashMap<>();
    for (int i = 0; i < wanted.size(); i++) {
      String name = wanted.get(i);
      definitions.get(i).ifPresent(definition -> found.put(name, definition.info()));
    }
    return found;
  }

  @Override
  public Cursor<ContainerInfo> list(String prefix) {
    return catalog.list(prefix).map(Definition::info);
  }

  @Override
  public Cursor<ContainerInfo> list(String from, String to) {
    return catalog.list(from, to).map(Definition::info);
  }

  @Override
  public List<ContainerInfo> putAll(List<ContainerInfo> containers) {
    return catalog.putAll(containers).stream().map(Definition::info).toList();
  }

  @Override
  public void addColumn(String container, Column column) {
    catalog.alter(container, old -> old.withColumn(column));
  }

  @Override
  public void dropColumn(String container, String column) {
    catalog.alter(container, old -> old.withoutColumn(column));
  }

  @Override
  public void renameColumn(String container, String column, String newName) {
    catalog.alter(container, old -> old.withColumnRenamed(column, newName));
  }

  @Override
  public void setVersions(String container, int versions) {
    catalog.alter(
        container,
        old ->
            old.requireKind(ContainerInfo.Kind.COLLECTION)
                .withInfo(old.info().withVersions(versions)));
  }

  @Override
  public void setExpiry(String container, Optional<Duration> age) {
    catalog.alter(
        container,
        old -> old.requireKind(ContainerInfo.Kind.TIME_SERIES).withExpiry(age, storage::now));
  }

  @Override
  public boolean drop(String name) {
    return catalog.drop(name);
  }
}
