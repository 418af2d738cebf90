package io.cistern.hbase.folder;

import java.nio.file.Path;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Runs HBase on a data folder. {@code cistern-embedded-hbase} provides it as a service. */
public interface EmbeddedServer {
  /**
   * Returns once HBase serves requests. The caller alone has the folder.
   *
   * @param properties what the operator has set, to apply over the server's defaults
   * @param keyFile holds the secret without which no client may be served
   * @param previous where HBase last listened. Using those ports again, if they are free, lets
   *     clients that outlived it carry on
   */
  Running start(
      DataFolder folder, Configuration properties, Path keyFile, Optional<Endpoint> previous);

  /** An HBase that was started. */
  interface Running extends AutoCloseable {
    Endpoint endpoint();

    /** Returns false once HBase has stopped, also by itself, as it does on a full disk. */
    boolean isAlive();

    @Override
    void close();
  }
}
