package io.cistern.influxdb;

import io.cistern.datastream.source.Driver;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.ServerSettings;
import java.util.Optional;

/** Serves URLs like {@code http://HOST:8086/DATABASE}. */
public final class InfluxDriver implements Driver {
  @Override
  public Optional<RemoteDatabase> connect(ServerSettings settings) {
    return settings.url.matches("https?://.*")
        ? Optional.of(new InfluxServer(settings))
        : Optional.empty();
  }
}
