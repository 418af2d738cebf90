package io.cistern.account;

import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import java.time.Instant;
import java.util.Optional;

/** Opens the collections that keep every version, and that may not exist yet. */
public final class VersionedCollections {
  private VersionedCollections() {}

  /** Returns a collection to read, unless nothing has made it yet. */
  public static Optional<RowCollection<Row>> find(
      Store store, String name, Optional<Instant> asOf) {
    return store
        .containers()
        .find(name)
        .map(info -> store.collection(name))
        .map(rows -> asOf.map(rows::asOf).orElse(rows));
  }

  /** Creates or extends a collection, and makes sure that it keeps every version. */
  public static RowCollection<Row> put(Store store, String name, Schema schema) {
    RowCollection<Row> rows =
        store.putCollection(
            ContainerInfo.collection(name, schema).withVersions(ContainerInfo.ALL_VERSIONS));
    if (rows.info().versions() != ContainerInfo.ALL_VERSIONS) {
      store.containers().setVersions(name, ContainerInfo.ALL_VERSIONS);
    }
    return rows;
  }
}
