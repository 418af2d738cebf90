package io.cistern.mysql;

import com.google.common.util.concurrent.Uninterruptibles;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import io.cistern.CisternException;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.ServerSettings;
import io.cistern.datastream.source.Source;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.MariaDbDataSource;

/** A pool of read-only connections to MySQL or MariaDB. */
final class MySqlServer implements RemoteDatabase, MySqlTable.Queries {
  private static final int POOL_SIZE = 8;
  private static final int FETCH_ROWS = 4096;

  /**
   * Values are bound on the server and come back in binary, which keeps every digit of a FLOAT. The
   * server may not ask for the client's files.
   */
  private static final String OPTIONS =
      "useServerPrepStmts=true&allowLocalInfile=false&tinyInt1isBit=false&yearIsDateType=false";

  private final ServerSettings settings;
  private final Semaphore turns = new Semaphore(POOL_SIZE, true);
  private @Nullable HikariDataSource pool;

  MySqlServer(ServerSettings settings) {
    this.settings = settings;
  }

  @Override
  public RemoteTable open(Source.External source) {
    return new MySqlTable(
        this,
        source,
        source.database().isEmpty() ? settings.database : Optional.of(source.database()));
  }

  /** Readers queue here, not in the pool, whose short time-out is for a server that is down. */
  @Override
  public <T> T query(String sql, List<Object> values, MySqlTable.Reader<T> reader) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turns, settings.timeout)) {
      throw settings.refusal("all of its " + POOL_SIZE + " connections stayed busy");
    }
    try {
      return run(sql, values, reader);
    } finally {
      turns.release();
    }
  }

  private <T> T run(String sql, List<Object> values, MySqlTable.Reader<T> reader) {
    try (Connection connection = pool().getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setFetchSize(FETCH_ROWS);
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      try (ResultSet rows = statement.executeQuery()) {
        return reader.read(rows);
      }
    } catch (SQLException e) {
      throw failure(e);
    } catch (PoolInitializationException e) {
      throw e.getCause() instanceof SQLException cause ? failure(cause) : settings.down(e);
    }
  }

  /** The SQL states of class 08 are lost connections, and 70100 is a query that was killed. */
  private CisternException failure(SQLException e) {
    String state = e.getSQLState();
    return state == null || state.startsWith("08") || state.equals("70100")
        ? settings.down(e)
        : settings.refusal(String.valueOf(e.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", ""));
  }

  private synchronized HikariDataSource pool() {
    settings.checkUp();
    if (pool == null) {
      HikariConfig config = new HikariConfig();
      config.setDataSource(dataSource());
      settings.user.ifPresent(config::setUsername);
      settings.password.ifPresent(config::setPassword);
      config.setPoolName("cistern-store");
      config.setMaximumPoolSize(POOL_SIZE);
      config.setMinimumIdle(0);
      config.setReadOnly(true);
      config.setConnectionTimeout(settings.connectTimeout().toMillis());
      config.setConnectionInitSql("SET time_zone = '+00:00'");
      pool = new HikariDataSource(config);
    }
    return pool;
  }

  private MariaDbDataSource dataSource() {
    String url = settings.url.replaceFirst("^(jdbc:)?(mysql|mariadb):", "jdbc:mariadb:");
    try {
      return new MariaDbDataSource(
          url
              + (url.contains("?") ? "&" : "?")
              + OPTIONS
              + "&socketTimeout="
              + settings.timeout.toMillis());
    } catch (SQLException | RuntimeException e) {
      throw settings.badUrl();
    }
  }

  @Override
  public synchronized void close() {
    if (pool != null) {
      pool.close();
    }
  }
}
