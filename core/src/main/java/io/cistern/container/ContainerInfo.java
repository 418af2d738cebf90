package io.cistern.container;

import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a container is. Start from {@link #collection} or {@link #timeSeries}.
 *
 * @param versions how many versions of each cell a collection keeps
 * @param table the HBase table of a collection that has one of its own, or empty
 * @param bucket how much of a time series one HBase row holds
 * @param expiry the age, by reading time, at which a time series forgets a reading
 */
public record ContainerInfo(
    String name,
    Kind kind,
    Schema schema,
    int versions,
    Optional<String> table,
    List<IndexInfo> indexes,
    Bucket bucket,
    Optional<Duration> expiry) {
  public static final int DEFAULT_VERSIONS = 3;
  public static final int ALL_VERSIONS = Integer.MAX_VALUE;

  /** The two kinds of container. */
  public enum Kind {
    COLLECTION,
    TIME_SERIES
  }

  public ContainerInfo {
    Names.checkContainer(name);
    indexes = List.copyOf(indexes);
    if (kind == Kind.TIME_SERIES
        && (schema.keyCount() != 1 || schema.column(0).type() != ColumnType.TIMESTAMP)) {
      throw new CisternException(
          "Cannot define the time series " + name + ": its key must be one timestamp");
    }
    if (versions < 1) {
      throw new CisternException("Cannot keep " + versions + " versions in " + name);
    }
    if (expiry.isPresent() && expiry.get().compareTo(Duration.ZERO) <= 0) {
      throw new CisternException("Cannot expire " + name + " after " + expiry.get());
    }
  }

  public static ContainerInfo collection(String name, Schema schema) {
    return of(name, Kind.COLLECTION, schema);
  }

  public static ContainerInfo timeSeries(String name, Schema schema) {
    return of(name, Kind.TIME_SERIES, schema);
  }

  private static ContainerInfo of(String name, Kind kind, Schema schema) {
    return new ContainerInfo(
        name,
        kind,
        schema,
        DEFAULT_VERSIONS,
        Optional.empty(),
        List.of(),
        Bucket.MONTH,
        Optional.empty());
  }

  public ContainerInfo withName(String newName) {
    return new ContainerInfo(newName, kind, schema, versions, table, indexes, bucket, expiry);
  }

  public ContainerInfo withSchema(Schema newSchema) {
    return new ContainerInfo(name, kind, newSchema, versions, table, indexes, bucket, expiry);
  }

  public ContainerInfo withVersions(int count) {
    return new ContainerInfo(name, kind, schema, count, table, indexes, bucket, expiry);
  }

  public ContainerInfo withTable(String own) {
    return new ContainerInfo(
        name, kind, schema, versions, Optional.of(own), indexes, bucket, expiry);
  }

  public ContainerInfo withIndexes(List<IndexInfo> all) {
    return new ContainerInfo(name, kind, schema, versions, table, all, bucket, expiry);
  }

  public ContainerInfo withBucket(Bucket size) {
    return new ContainerInfo(name, kind, schema, versions, table, indexes, size, expiry);
  }

  public ContainerInfo withExpiry(Optional<Duration> age) {
    return new ContainerInfo(name, kind, schema, versions, table, indexes, bucket, age);
  }
}
