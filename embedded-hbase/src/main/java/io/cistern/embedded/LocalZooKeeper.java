package io.cistern.embedded;

import com.google.common.net.InetAddresses;
import io.cistern.hbase.folder.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.CisternClientSocket;
import org.apache.zookeeper.server.NIOServerCnxn;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * A ZooKeeper on loopback, for the servers in this process alone. HBase keeps nothing there that it
 * needs after a restart, and starting empty spares the wait for a crashed server's session to
 * expire.
 */
final class LocalZooKeeper implements AutoCloseable {
  private static final int TICK_MILLIS = 2000;
  private static final int MAX_CLIENTS = 1000;

  /** A session must outlast a suspended laptop: HBase aborts when it expires. */
  static final int SESSION_MILLIS = (int) TimeUnit.DAYS.toMillis(10);

  private final NIOServerCnxnFactory listener;
  private final ZooKeeperServer server;

  LocalZooKeeper(Path emptyFolder, int port) throws IOException, InterruptedException {
    // ZooKeeper takes these only as system properties. Its own would make a 64 MB file.
    System.getProperties().putIfAbsent("zookeeper.forceSync", "no");
    System.getProperties().putIfAbsent("zookeeper.preAllocSize", "64");
    System.getProperties().putIfAbsent("zookeeper.jmx.log4j.disable", "true");
    server = new ZooKeeperServer(emptyFolder.toFile(), emptyFolder.toFile(), TICK_MILLIS);
    server.setMaxSessionTimeout(SESSION_MILLIS);
    // Loading this class replaces the program's handler with one that only logs.
    Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
    listener = new OwnClientsOnly();
    Thread.setDefaultUncaughtExceptionHandler(handler);
    listener.configure(
        new InetSocketAddress(InetAddresses.forString(Endpoint.HOST), port), MAX_CLIENTS);
    listener.startup(server);
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.shutdown();
    server.getZKDatabase().close();
  }

  /** Hangs up on any other client before reading a byte of it. */
  private static final class OwnClientsOnly extends NIOServerCnxnFactory {
    @Override
    protected NIOServerCnxn createConnection(
        SocketChannel socket, SelectionKey key, SelectorThread selector) throws IOException {
      if (!CisternClientSocket.isAt(socket.getRemoteAddress())) {
        throw new IOException("This ZooKeeper serves only the HBase in its own process");
      }
      return super.createConnection(socket, key, selector);
    }
  }
}
