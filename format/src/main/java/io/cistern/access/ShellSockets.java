package io.cistern.access;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.file.Paths;
import javax.net.SocketFactory;

/** Gives the blocking RPC client of a stock HBase shell sockets that open with the handshake. */
public final class ShellSockets extends SocketFactory {
  /** The environment variable that names the file with the key. */
  public static final String KEY_FILE = "CISTERN_SHELL_KEY_FILE";

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public void connect(SocketAddress server, int timeoutMillis) throws IOException {
        super.connect(server, timeoutMillis);
        setSoTimeout(timeoutMillis);
        Handshake.asClient(
            Paths.get(System.getenv(KEY_FILE)), getPort(), getInputStream(), getOutputStream());
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw unsupported();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw unsupported();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    throw unsupported();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    throw unsupported();
  }

  private static SocketException unsupported() {
    return new SocketException("Create the socket first and then connect it, as HBase does");
  }
}
