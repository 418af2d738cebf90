package io.cistern.embedded;

import com.google.common.net.InetAddresses;
import io.cistern.access.Handshake;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.hbase.folder.Endpoint;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.ipc.CisternRpcClient;
import org.apache.hadoop.hbase.ipc.CisternRpcServer;
import org.apache.zookeeper.CisternClientSocket;

/** The embedded servers' configuration: tuning, then the operator's, then what may not change. */
final class ServerConfiguration {
  private ServerConfiguration() {}

  /** Reads no site file from the class path, since those describe some cluster. */
  static Configuration of(
      DataFolder folder,
      Path scratch,
      Configuration properties,
      Endpoint previous,
      int zooKeeperPort) {
    Configuration server = new Configuration(false);
    server.addResource("hbase-default.xml");
    server.addResource(ServerConfiguration.class.getResource("embedded-site.xml"));
    HBaseConfiguration.merge(server, properties);

    server.set("hbase.rootdir", "file://" + folder.hbase());
    server.set("hbase.tmp.dir", scratch.toString());
    server.set("hadoop.tmp.dir", scratch.toString());
    server.set("fs.file.impl", StoreFileSystem.class.getName());
    // Hadoop caches one file system for all of file:, and others in the process expect the stock
    // one.
    server.setBoolean("fs.file.impl.disable.cache", true);

    server.set("hbase.zookeeper.quorum", Endpoint.HOST);
    server.setInt("hbase.zookeeper.property.clientPort", zooKeeperPort);
    server.setInt("zookeeper.session.timeout", LocalZooKeeper.SESSION_MILLIS);
    server.set("hbase.master.ipc.address", Endpoint.HOST);
    server.set("hbase.master.hostname", Endpoint.HOST);
    server.setInt("hbase.master.port", ifFree(previous.masterPort()));
    server.setInt("hbase.master.info.port", -1);
    server.set("hbase.regionserver.ipc.address", Endpoint.HOST);
    server.set("hbase.unsafe.regionserver.hostname", Endpoint.HOST);
    server.setInt("hbase.regionserver.port", ifFree(previous.regionServerPort()));
    server.setInt("hbase.regionserver.info.port", -1);
    return server;
  }

  /** The master and the region server are clients too, of each other and of ZooKeeper. */
  static void admitOnlyTheOwner(Configuration server, Path keyFile) {
    server.set(Handshake.KEY_FILE, keyFile.toString());
    server.set("hbase.rpc.server.impl", CisternRpcServer.class.getName());
    server.set("hbase.rpc.client.impl", CisternRpcClient.class.getName());
    server.set(
        "hbase.zookeeper.property.zookeeper.clientCnxnSocket", CisternClientSocket.class.getName());
  }

  /** Returns the port if nothing listens on it, else 0, which lets the system choose. */
  static int ifFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddresses.forString(Endpoint.HOST))) {
      return port;
    } catch (IOException taken) {
      return 0;
    }
  }
}
