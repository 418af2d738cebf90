package io.cistern.embedded;

import com.google.common.base.Throwables;
import io.cistern.CisternException;
import io.cistern.CorruptStoreException;
import io.cistern.UnavailableException;
import io.cistern.hbase.Cistern;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.hbase.folder.EmbeddedServer;
import io.cistern.hbase.folder.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;

/** Starts HBase on a data folder. Programs do not call it: {@link Cistern} finds it. */
public final class EmbeddedHBase implements EmbeddedServer {
  private static final Endpoint ANY_PORTS = new Endpoint(0, 0, 0, 0);

  @Override
  public Running start(
      DataFolder folder, Configuration properties, Path keyFile, Optional<Endpoint> previous) {
    String cannot = "Cannot start the store in " + folder.path() + ": ";
    if (!Object.class.getModule().isOpen("java.nio", getClass().getModule())) {
      throw new CisternException(
          cannot + "HBase needs the JVM options in Cistern's conf/jvm.options");
    }
    Servers servers = new Servers();
    try {
      StoreFileSystem.checkSeals(folder.hbase());
      servers.start(folder, properties, keyFile, previous.orElse(ANY_PORTS));
      return servers;
    } catch (ChecksumException e) {
      throw new CorruptStoreException(cannot + e.getMessage() + ". Restore a backup", e);
    } catch (IOException | InterruptedException | RuntimeException e) {
      servers.close();
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new UnavailableException(cannot + Throwables.getRootCause(e).getMessage(), e);
    }
  }
}
