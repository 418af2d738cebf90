package io.cistern.embedded;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.cistern.CisternException;
import io.cistern.UnavailableException;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.hbase.folder.EmbeddedServer;
import io.cistern.hbase.folder.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Starts HBase on a data folder. Programs do not call it: {@link Cistern} finds it. */
public final class EmbeddedHBase implements EmbeddedServer {
  private static final Endpoint ANY_PORTS = new Endpoint(0, 0, 0, 0);

  @Override
  public Running start(DataFolder folder, Configuration properties, Optional<Endpoint> previous) {
    String cannot = "Cannot start the store in " + folder.path() + ": ";
    if (!Object.class.getModule().isOpen("java.nio", getClass().getModule())) {
      throw new CisternException(
          cannot + "HBase needs the JVM options in Cistern's conf/jvm.options");
    }
    Servers servers = new Servers();
    try {
      if (Files.exists(folder.scratch())) {
        MoreFiles.deleteRecursively(folder.scratch(), RecursiveDeleteOption.ALLOW_INSECURE);
      }
      servers.start(folder, properties, previous.orElse(ANY_PORTS));
      return servers;
    } catch (IOException | InterruptedException | RuntimeException e) {
      servers.close();
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new UnavailableException(cannot + Throwables.getRootCause(e).getMessage(), e);
    }
  }
}
