package io.cistern.datastream.source;

import com.google.common.collect.ImmutableList;
import io.cistern.container.Store;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Opens sources, and keeps the connections to their servers until it is closed. Thread-safe. */
public final class Sources implements AutoCloseable {
  private final Store store;
  private final Map<String, RemoteDatabase> servers = new ConcurrentHashMap<>();

  public Sources(Store store) {
    this.store = store;
  }

  /**
   * Looks a source up.
   *
   * @param asOf the last arrival time to see in a container. Other servers keep no such times
   * @throws UnavailableException if its server does not answer
   */
  public PointSource open(Source source, Optional<Instant> asOf) {
    if (source instanceof Source.External external) {
      RemoteDatabase server = servers.computeIfAbsent(external.store(), this::connect);
      return new ExternalSource(server.open(external), external);
    }
    return new ContainerSource(store, ((Source.Container) source).container(), asOf);
  }

  private RemoteDatabase connect(String name) {
    ServerSettings settings = new ServerSettings(name, store.settings());
    List<Driver> drivers =
        ImmutableList.copyOf(ServiceLoader.load(Driver.class, Driver.class.getClassLoader()));
    return drivers.stream()
        .flatMap(driver -> driver.connect(settings).stream())
        .findFirst()
        .orElseThrow(settings::badUrl);
  }

  @Override
  public void close() {
    servers.values().forEach(RemoteDatabase::close);
    servers.clear();
  }
}
