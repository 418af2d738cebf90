package org.apache.zookeeper;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.client.ZKClientConfig;

/**
 * A ZooKeeper client's socket that a server in the same process can recognise by its address. It is
 * in ZooKeeper's package because the method that it overrides is not public.
 */
public final class CisternClientSocket extends ClientCnxnSocketNIO {
  private static final Map<SocketAddress, SocketChannel> SOCKETS = new ConcurrentHashMap<>();

  /** ZooKeeper calls this by reflection. */
  public CisternClientSocket(ZKClientConfig configuration) throws IOException {
    super(configuration);
  }

  /** Returns whether one of these sockets has the address now, so that nobody else can have it. */
  public static boolean isAt(SocketAddress address) {
    SocketChannel socket = SOCKETS.get(address);
    return socket != null && socket.isOpen();
  }

  @Override
  void registerAndConnect(SocketChannel socket, InetSocketAddress server) throws IOException {
    SOCKETS.values().removeIf(known -> !known.isOpen());
    socket.bind(new InetSocketAddress(server.getAddress(), 0));
    SOCKETS.put(socket.getLocalAddress(), socket);
    super.registerAndConnect(socket, server);
  }
}
