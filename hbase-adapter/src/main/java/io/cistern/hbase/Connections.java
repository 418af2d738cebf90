package io.cistern.hbase;

import io.cistern.UnavailableException;
import io.cistern.access.Handshake;
import io.cistern.hbase.folder.Attachment;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.ipc.CisternRpcClient;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.security.UserGroupInformation;

/** Connects to HBase, with time-outs that suit a person who is waiting. */
final class Connections {
  private static final String CONNECT_SECONDS = "cistern.connect.seconds";
  private static final int DEFAULT_CONNECT_SECONDS = 20;

  /** HBase waits 20 minutes. Three outlast its 90 s to notice a dead server, and the recovery. */
  private static final Map<String, String> CLUSTER_DEFAULTS =
      Map.of(
          HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
          "180000",
          HConstants.HBASE_CLIENT_META_OPERATION_TIMEOUT,
          "180000",
          HConstants.HBASE_CLIENT_RETRIES_NUMBER,
          "20",
          "zookeeper.recovery.retry",
          "4",
          // Closing a file on HDFS often has to ask twice, by default 400 ms later. The pause
          // doubles.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms",
          "10",
          "dfs.client.block.write.locateFollowingBlock.retries",
          "11");

  private static final Map<String, String> EMBEDDED_DEFAULTS =
      Map.of(
          HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
          "60000",
          HConstants.HBASE_CLIENT_META_OPERATION_TIMEOUT,
          "20000",
          HConstants.HBASE_CLIENT_PAUSE,
          "10",
          HConstants.HBASE_CLIENT_RETRIES_NUMBER,
          "18",
          "hbase.client.serverside.retries.multiplier",
          "1",
          "hbase.ipc.client.failed.servers.expiry",
          "100");

  private Connections() {}

  /** Reads no site file from the class path, since those describe some cluster. */
  static Connection toEmbedded(Configuration properties, Attachment attachment) {
    Configuration configuration = new Configuration(properties);
    EMBEDDED_DEFAULTS.forEach(configuration::setIfUnset);
    attachment.endpoint().clientProperties().forEach(configuration::set);
    configuration.set("hbase.rpc.client.impl", CisternRpcClient.class.getName());
    configuration.set(Handshake.KEY_FILE, attachment.keyFile().toString());
    try {
      return ConnectionFactory.createConnection(configuration);
    } catch (IOException e) {
      throw new UnavailableException("Cannot reach the embedded HBase: " + HBaseErrors.cause(e), e);
    }
  }

  static Connection toCluster(Configuration properties) {
    Configuration configuration = HBaseConfiguration.create();
    CLUSTER_DEFAULTS.forEach(
        (name, value) -> {
          if (!SiteFiles.isChosen(configuration, name)) {
            configuration.set(name, value);
          }
        });
    HBaseConfiguration.merge(configuration, properties);
    int seconds =
        SiteFiles.settings(properties)
            .get(CONNECT_SECONDS, Integer::parseInt)
            .orElse(DEFAULT_CONNECT_SECONDS);
    CompletableFuture<Connection> result = new CompletableFuture<>();
    Thread attempt = new Thread(() -> connect(configuration, result), "cistern-connect");
    attempt.setDaemon(true);
    attempt.start();
    try {
      return result.orTimeout(seconds, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      attempt.interrupt();
      String cause =
          e.getCause() instanceof TimeoutException
              ? "no answer in " + seconds + " s; check that it is running, and hbase-site.xml"
              : HBaseErrors.cause(e);
      throw new UnavailableException(
          "Cannot reach HBase through " + address(configuration) + ": " + cause, e);
    }
  }

  /** Creating a connection succeeds even when no server is there, so this also reads a row. */
  private static void connect(Configuration configuration, CompletableFuture<Connection> result) {
    try {
      if ("kerberos".equalsIgnoreCase(configuration.getTrimmed("hadoop.security.authentication"))
          && !UserGroupInformation.isSecurityEnabled()) {
        UserGroupInformation.setConfiguration(configuration);
      }
      checkLogin(configuration);
      Connection connection = ConnectionFactory.createConnection(configuration);
      boolean handedOver = false;
      try (Table meta = connection.getTable(TableName.META_TABLE_NAME)) {
        meta.exists(new Get(TableName.NAMESPACE_TABLE_NAME.getName()));
        handedOver = result.complete(connection);
      } finally {
        if (!handedOver) {
          connection.close();
        }
      }
    } catch (IOException | RuntimeException e) {
      result.completeExceptionally(e);
    }
  }

  /** Without credentials the client would try again and again, and end in a time-out. */
  private static void checkLogin(Configuration configuration) throws IOException {
    if (User.isHBaseSecurityEnabled(configuration)
        && configuration.get("hbase.client.keytab.file") == null) {
      UserGroupInformation user = UserGroupInformation.getCurrentUser();
      UserGroupInformation real = Objects.requireNonNullElse(user.getRealUser(), user);
      if (!real.hasKerberosCredentials() && user.getTokens().isEmpty()) {
        throw new IOException(
            "it needs Kerberos. Run kinit, or set hbase.client.keytab.file and"
                + " hbase.client.keytab.principal");
      }
    }
  }

  private static String address(Configuration configuration) {
    String quorum = configuration.get(HConstants.ZOOKEEPER_QUORUM);
    return "ZooKeeper at "
        + quorum
        + (quorum.contains(":") ? "" : ":" + configuration.get(HConstants.ZOOKEEPER_CLIENT_PORT));
  }
}
