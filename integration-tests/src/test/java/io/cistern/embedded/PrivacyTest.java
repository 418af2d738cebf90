package io.cistern.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.io.BaseEncoding;
import com.google.common.net.InetAddresses;
import io.cistern.access.Handshake;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.hbase.folder.Endpoint;
import io.cistern.testing.EmbeddedStore;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clients that are refused here know the store's ports, as any user of the machine can. */
@Timeout(300)
class PrivacyTest {
  record Reading(@RowKey Instant timestamp, double liters) {}

  @TempDir static Path folder;
  private static EmbeddedStore embedded;
  private static Store store;

  @BeforeAll
  static void start() throws Exception {
    embedded = new EmbeddedStore(openFolder("store"));
    ProcessBuilder start =
        embedded
            .cli()
            .process("start", "-Dcistern.source.old.password=sesame", "-Dcistern.namespace=water");
    start.command().add(1, "-Djavax.net.ssl.keyStorePassword=sesame");
    Outcome.of(start).ok();
    store = embedded.impatient().namespace("water").open();
    store.putTimeSeries("READING_a", Reading.class).put(new Reading(Instant.EPOCH, 1.5));
  }

  @AfterAll
  static void stop() {
    try (EmbeddedStore killed = embedded;
        Store closed = store) {}
  }

  @ParameterizedTest
  @ValueSource(strings = {"RpcConnectionRegistry", "MasterRegistry"})
  void theRegionServerAndTheMasterRefuseAStockClient(String registry) {
    Configuration stock = HBaseConfiguration.create();
    embedded.endpoint().clientProperties().forEach(stock::set);
    stock.set("hbase.client.registry.impl", "org.apache.hadoop.hbase.client." + registry);
    stock.setInt("hbase.client.retries.number", 1);

    assertThatThrownBy(
            () -> {
              try (Connection connection = ConnectionFactory.createConnection(stock);
                  Table series = connection.getTable(TableName.valueOf("water:series"))) {
                series.getScanner(new Scan()).next();
              }
            })
        .extracting(Throwables::getStackTraceAsString)
        .asString()
        .contains("only its owner may use");
  }

  @Test
  void aClientThatSpeaksTheHandshakeWithoutTheKeyIsRefused() throws IOException {
    try (Socket socket =
        new Socket(
            InetAddresses.forString(Endpoint.HOST), embedded.endpoint().regionServerPort())) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write("Cistern1".getBytes(US_ASCII));
      socket.getOutputStream().write(Handshake.random());
      assertThat(socket.getInputStream().readNBytes(2 * Handshake.BYTES)).hasSize(64);
      socket.getOutputStream().write(Handshake.random());
      assertThat(new String(socket.getInputStream().readAllBytes(), ISO_8859_1))
          .contains("only its owner may use");
    }
  }

  @Test
  void zooKeeperRefusesAStockClient() throws Exception {
    String address = Endpoint.HOST + ":" + embedded.endpoint().zooKeeperPort();
    try (ZooKeeper stock = new ZooKeeper(address, 30_000, event -> {})) {
      assertThatThrownBy(() -> stock.getChildren("/hbase", false))
          .isInstanceOf(KeeperException.ConnectionLossException.class);
      assertThat(stock.getSessionId()).isZero();
    }
  }

  @Test
  void theHostGetsItsSettingsButNotAsArguments() throws IOException {
    ProcessHandle host = ProcessHandle.of(embedded.endpoint().pid()).orElseThrow();
    assertThat(host.info().commandLine().orElseThrow())
        .contains("start --foreground")
        .doesNotContain("sesame");
    try (Admin admin = store.unwrap(HBaseStorage.class).connection().getAdmin()) {
      assertThat(admin.listNamespaces()).contains("water").doesNotContain("cistern");
    }
  }

  @Test
  void foldersMadeWithMkdirBecomePrivateAndTheKeyStaysInItsFile() throws IOException {
    Path backup = openFolder("backup");
    embedded.cli().run("backup", backup, "--namespace=water").ok();
    assertThat(permissions(embedded.data())).isEqualTo("rwx------");
    assertThat(permissions(backup)).isEqualTo("rwx------");

    Configuration configuration = store.unwrap(HBaseStorage.class).configuration();
    Path keyFile = Path.of(configuration.get(Handshake.KEY_FILE));
    assertThat(permissions(keyFile)).isEqualTo("rw-------");
    byte[] key = Files.readAllBytes(keyFile);
    try (Stream<Path> copied = Files.walk(backup);
        Stream<Path> logs = Files.list(embedded.data())) {
      for (Path file : Stream.concat(copied, logs).filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1))
            .doesNotContain(
                new String(key, ISO_8859_1), BaseEncoding.base64().encode(key), "sesame")
            .doesNotContainIgnoringCase(BaseEncoding.base16().encode(key));
      }
    }
  }

  @Test
  void aFolderForAllUsersIsRefusedAndLeftAsItIs() throws IOException {
    Path shared = openFolder("shared");
    Files.setAttribute(shared, "unix:mode", 0b1_111_111_111);
    assertThat(new EmbeddedStore(shared).cli().run("containers").expect(1).err())
        .contains("all users share it; name a new folder inside it");
    assertThat(permissions(shared)).isEqualTo("rwxrwxrwx");
  }

  @Test
  @Tag("slow")
  void theOwnersStockShellReadsAndAdministers() {
    String script = "list\ncistern_readings 'READING_a'\nflush 'water:series'\nstatus\n";
    assertThat(embedded.cli().withInput(script).run("hbase-shell", "--namespace=water").ok().out())
        .containsSubsequence("water:series", "1970-01-01T00:00:00Z", "1.5", "1 active master");
  }

  private static Path openFolder(String name) throws IOException {
    return Files.setPosixFilePermissions(
        Files.createDirectory(folder.resolve(name)), PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
