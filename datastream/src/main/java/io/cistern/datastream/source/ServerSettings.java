package io.cistern.datastream.source;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import io.cistern.CisternException;
import io.cistern.Settings;
import io.cistern.UnavailableException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One server's {@code cistern.store.NAME.*} settings, and errors that keep its secrets out. */
public final class ServerSettings {
  private static final String PREFIX = "cistern.store.";
  private static final int DEFAULT_TIMEOUT_SECONDS = 60;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  /** For this long after a failure, calls fail at once rather than each wait for a time-out. */
  private static final Duration REST = Duration.ofSeconds(10);

  private record Outage(UnavailableException failure, Stopwatch since) {}

  public final String name;
  public final String url;
  public final Optional<String> user;
  public final Optional<String> password;
  public final Optional<String> database;
  public final Duration timeout;
  private volatile @Nullable Outage outage;

  public ServerSettings(String name, Settings settings) {
    String prefix = PREFIX + name + ".";
    this.name = name;
    this.url =
        settings
            .get(prefix + "url")
            .orElseThrow(
                () ->
                    new CisternException(
                        "Cannot find the store '%s': set %surl in cistern-site.xml"
                            .formatted(name, prefix)));
    this.user = settings.get(prefix + "user");
    this.password = settings.get(prefix + "password");
    this.database = settings.get(prefix + "database");
    this.timeout =
        Duration.ofSeconds(
            settings
                .get(prefix + "timeout-seconds", ServerSettings::positive)
                .orElse(DEFAULT_TIMEOUT_SECONDS));
  }

  private static int positive(String text) {
    int seconds = Integer.parseInt(text);
    Preconditions.checkArgument(seconds > 0 && seconds <= 86_400);
    return seconds;
  }

  public Duration connectTimeout() {
    return Comparators.min(timeout, CONNECT_TIMEOUT);
  }

  /** Fails if the server did a moment ago. */
  public void checkUp() {
    Outage last = outage;
    if (last != null && last.since.elapsed().compareTo(REST) < 0) {
      throw new UnavailableException(String.valueOf(last.failure.getMessage()), last.failure);
    }
  }

  /** Records that the server did not answer, and returns the error. */
  public UnavailableException down(Exception cause) {
    Throwable root = Throwables.getRootCause(cause);
    String reason =
        root.getMessage() != null
            ? redact(root.getMessage())
            : cause instanceof ConnectException ? "no connection" : "no answer in time";
    UnavailableException failure =
        new UnavailableException("Cannot reach the store " + name + ": " + reason, root);
    outage = new Outage(failure, Stopwatch.createStarted());
    return failure;
  }

  /** Returns an error for what the server refused. It has no cause, which might quote the URL. */
  public CisternException refusal(@Nullable String reason) {
    return new CisternException(
        "Cannot use the store " + name + ": " + redact(String.valueOf(reason)));
  }

  /** Returns an error for a URL that cannot be used. */
  public CisternException badUrl() {
    return refusal(
        "write %s%s.url like jdbc:mysql://HOST:3306/DATABASE or http://HOST:8086/DATABASE"
                .formatted(PREFIX, name)
            + ", with the user and password in settings of their own. A program also needs"
            + " cistern-mysql-source or cistern-influxdb-source on its class path");
  }

  private String redact(String text) {
    String safe = text.replace(url, "(its URL)");
    return password.map(secret -> safe.replace(secret, "***")).orElse(safe);
  }
}
