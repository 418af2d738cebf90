package io.cistern.mysql;

import io.cistern.datastream.source.Driver;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.ServerSettings;
import java.util.Optional;

/** Serves URLs like {@code jdbc:mysql://HOST:3306/DATABASE}. */
public final class MySqlDriver implements Driver {
  @Override
  public Optional<RemoteDatabase> connect(ServerSettings settings) {
    return settings.url.matches("(jdbc:)?(mysql|mariadb):[^@?]*(\\?.*)?")
        ? Optional.of(new MySqlServer(settings))
        : Optional.empty();
  }
}
