package io.cistern.datastream.source;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import io.cistern.TimeRange;
import io.cistern.container.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Opens sources, and keeps the connections to their servers until it is closed. Thread-safe. */
public final class Sources implements AutoCloseable {
  private static final Duration CHECK_LIFETIME = Duration.ofMinutes(1);

  private record Checked(Source.External source, TimeRange span) {}

  private final Cache<Checked, Boolean> checked =
      CacheBuilder.newBuilder().expireAfterWrite(CHECK_LIFETIME).build();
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
      return open(external);
    }
    return new ContainerSource(store, ((Source.Container) source).container(), asOf);
  }

  /** Looks up a source on another server. */
  public ExternalSource open(Source.External source) {
    RemoteDatabase server = servers.computeIfAbsent(source.store(), this::connect);
    return new ExternalSource(server.open(source), source);
  }

  /**
   * Runs {@link ExternalSource#checkOneSeries}, unless it passed a moment ago: it may be a scan.
   */
  public void checkOneSeries(PointSource opened, TimeRange span) {
    if (opened instanceof ExternalSource external) {
      Checked key = new Checked(external.source(), span);
      if (checked.getIfPresent(key) == null) {
        external.checkOneSeries(span);
        checked.put(key, true);
      }
    }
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
