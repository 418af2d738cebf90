package io.cistern.datastream.source;

import java.util.Optional;

/**
 * A plug-in for one kind of database server, which {@link java.util.ServiceLoader} finds. The
 * command ships with {@code cistern-mysql-source} and {@code cistern-influxdb-source}.
 */
public interface Driver {
  /** Returns the server, or nothing if its URL is not of this driver's kind. */
  Optional<RemoteDatabase> connect(ServerSettings settings);
}
