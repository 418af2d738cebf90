package org.apache.hadoop.hbase.ipc;

import io.cistern.access.Handshake;
import io.cistern.embedded.HandshakeHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Server;
import org.apache.hbase.thirdparty.io.netty.channel.Channel;

/**
 * HBase's RPC server, which sees no byte of a connection before the {@link Handshake} has
 * succeeded. It is in HBase's package because the method that it overrides returns a class that is
 * not public.
 */
public final class CisternRpcServer extends NettyRpcServer {
  /** HBase calls this by reflection. */
  public CisternRpcServer(
      Server server,
      String name,
      List<BlockingServiceAndInterface> services,
      InetSocketAddress address,
      Configuration configuration,
      RpcScheduler scheduler,
      boolean reservoir)
      throws IOException {
    super(server, name, services, address, configuration, scheduler, reservoir);
  }

  @Override
  protected NettyServerRpcConnection createNettyServerRpcConnection(Channel channel) {
    channel.pipeline().addLast(new HandshakeHandler(Path.of(conf.getRaw(Handshake.KEY_FILE))));
    return super.createNettyServerRpcConnection(channel);
  }
}
