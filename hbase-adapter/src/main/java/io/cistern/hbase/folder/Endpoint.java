package io.cistern.hbase.folder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** Where an embedded HBase listens on loopback, and which process hosts it. */
public record Endpoint(long pid, int zooKeeperPort, int masterPort, int regionServerPort) {
  /** The only address that an embedded HBase listens on. */
  public static final String HOST = "127.0.0.1";

  /** Returns the properties with which an HBase client finds this HBase. */
  public Map<String, String> clientProperties() {
    return Map.of(
        "hbase.zookeeper.quorum",
        HOST,
        "hbase.zookeeper.property.clientPort",
        Integer.toString(zooKeeperPort),
        "hbase.client.registry.impl",
        "org.apache.hadoop.hbase.client.RpcConnectionRegistry",
        "hbase.client.bootstrap.servers",
        HOST + ":" + regionServerPort,
        "hbase.masters",
        HOST + ":" + masterPort);
  }

  /** Reads the file, unless it is absent or a power cut left it incomplete. */
  static Optional<Endpoint> read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Properties values = new Properties();
    try (Reader text = Files.newBufferedReader(file, ISO_8859_1)) {
      values.load(text);
      return Optional.of(
          new Endpoint(
              Long.parseLong(values.getProperty("pid")),
              Integer.parseInt(values.getProperty("zookeeper")),
              Integer.parseInt(values.getProperty("master")),
              Integer.parseInt(values.getProperty("regionserver"))));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  void write(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.write(
        draft,
        List.of(
            "pid=" + pid,
            "zookeeper=" + zooKeeperPort,
            "master=" + masterPort,
            "regionserver=" + regionServerPort));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
