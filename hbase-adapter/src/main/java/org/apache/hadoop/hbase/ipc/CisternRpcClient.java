package org.apache.hadoop.hbase.ipc;

import io.cistern.access.Handshake;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.MetricsConnection;
import org.apache.hadoop.net.NetUtils;

/**
 * The RPC client for an embedded store: HBase's blocking one, with the {@link Handshake} on each
 * new socket. It is in HBase's package because the class that it has to extend is not public.
 */
public final class CisternRpcClient extends BlockingRpcClient {
  /** HBase calls this by reflection. */
  public CisternRpcClient(
      Configuration configuration,
      String clusterId,
      SocketAddress local,
      MetricsConnection metrics,
      Map<String, byte[]> attributes) {
    super(configuration, clusterId, local, metrics, attributes);
  }

  @Override
  protected BlockingRpcConnection createConnection(ConnectionId server) throws IOException {
    Path keyFile = Path.of(conf.getRaw(Handshake.KEY_FILE));
    return new BlockingRpcConnection(this, server) {
      @Override
      protected void setupConnection() throws IOException {
        super.setupConnection();
        Handshake.asClient(
            keyFile,
            socket.getPort(),
            NetUtils.getInputStream(socket),
            NetUtils.getOutputStream(socket, writeTO));
      }
    };
  }
}
