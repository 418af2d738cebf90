package io.cistern.server;

import static io.cistern.OptionName.option;

import io.cistern.CisternException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Where the server listens.
 *
 * @param port 0 for any free one
 * @param behindProxy whether a proxy in front encrypts the traffic
 */
public record Listener(
    InetAddress address, int port, Optional<SSLContext> tls, boolean behindProxy) {
  private static final int MAX_PORT = 65_535;

  public Listener {
    if (port < 0 || port > MAX_PORT) {
      throw new CisternException("Cannot listen on port " + port + ": the last is " + MAX_PORT);
    }
    if (!address.isLoopbackAddress() && tls.isEmpty() && !behindProxy) {
      throw new CisternException(
          "Cannot listen on "
              + address.getHostAddress()
              + " without TLS, as tokens and customers' data would travel in the clear: pass"
              + " "
              + option("tls-keystore")
              + ", or "
              + option("behind-proxy")
              + " if a proxy encrypts for this server");
    }
  }

  public static Listener onLoopback(int port) {
    return new Listener(InetAddress.getLoopbackAddress(), port, Optional.empty(), false);
  }

  /** Reads a private key and its certificate chain from a PKCS #12 file. */
  public static SSLContext loadKeystore(Path file, char[] password) {
    try {
      KeyStore keystore = KeyStore.getInstance(file.toFile(), password);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(keystore, password);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw new CisternException("Cannot use the keystore " + file + ": " + e.getMessage(), e);
    }
  }

  /** Returns whether other machines can reach the server. */
  boolean isExposed() {
    return behindProxy || !address.isLoopbackAddress();
  }
}
