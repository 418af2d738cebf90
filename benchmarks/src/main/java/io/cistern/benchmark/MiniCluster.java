package io.cistern.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * The server that every system shares: HBase on MiniDFSCluster, on loopback, with its data kept in
 * a folder. It writes {@code conf/hbase-site.xml} there when it is ready, and stops when its
 * standard input ends.
 */
public final class MiniCluster {
  private static final String LOOPBACK = "127.0.0.1";

  private MiniCluster() {}

  public static void main(String[] args) throws Exception {
    Path work = Path.of(args[0]);
    DefaultMetricsSystem.setMiniClusterMode(true);
    Configuration conf = serverConfiguration(work);
    Path blocks = work.resolve("hdfs");
    MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(conf, blocks.toFile())
            .format(!Files.exists(blocks.resolve("name-0-1/current")))
            .build();
    hdfs.waitClusterUp();
    MiniZooKeeperCluster zooKeeper = new MiniZooKeeperCluster(conf);
    int port = zooKeeper.startup(work.resolve("zookeeper").toFile());

    Configuration client = new Configuration(false);
    client.set("fs.defaultFS", hdfs.getURI().toString());
    client.set(HConstants.HBASE_DIR, hdfs.getURI() + "/hbase");
    client.set(HConstants.ZOOKEEPER_QUORUM, LOOPBACK);
    client.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port);
    client.set("hadoop.tmp.dir", work.resolve("tmp").toString());
    HBaseConfiguration.merge(conf, client);
    LocalHBaseCluster hbase = new LocalHBaseCluster(conf, 1, 1);
    hbase.startup();
    publish(client, work.resolve("conf"));

    System.in.readAllBytes();
    hbase.shutdown();
    hbase.join();
    zooKeeper.shutdown();
    // The cluster's own shutdown would also delete its files.
    hdfs.shutdownDataNodes();
    hdfs.shutdownNameNodes();
    System.exit(0);
  }

  private static Configuration serverConfiguration(Path work) {
    Configuration conf = HBaseConfiguration.create();
    conf.set("hbase.tmp.dir", work.resolve("tmp").toString());
    conf.set("hadoop.tmp.dir", work.resolve("tmp").toString());
    conf.setInt("dfs.replication", 1);
    conf.setInt("dfs.namenode.safemode.extension", 0);
    for (String role : List.of("master", "regionserver")) {
      conf.set("hbase." + role + ".ipc.address", LOOPBACK);
      conf.setInt("hbase." + role + ".port", 0);
      conf.setInt("hbase." + role + ".info.port", -1);
    }
    conf.set("hbase.master.hostname", "localhost");
    conf.set("hbase.unsafe.regionserver.hostname", "localhost");
    conf.setInt("hbase.master.wait.on.regionservers.mintostart", 1);
    conf.setInt("hbase.master.wait.on.regionservers.maxtostart", 1);
    conf.setInt(HConstants.ZOOKEEPER_TICK_TIME, 30_000);
    conf.setInt(HConstants.ZK_SESSION_TIMEOUT, 600_000);
    // Cistern syncs the log to disk on every write, so its peers must too.
    conf.setBoolean("hbase.wal.hsync", true);
    // No compaction may start by the clock during another system's run, or be throttled.
    conf.setLong(HConstants.MAJOR_COMPACTION_PERIOD, 0);
    conf.set(
        "hbase.regionserver.throughput.controller",
        "org.apache.hadoop.hbase.regionserver.throttle.NoLimitThroughputController");
    conf.setInt("hbase.regionserver.thread.compaction.small", 2);
    conf.set(
        "hbase.regionserver.wal.codec",
        "org.apache.hadoop.hbase.regionserver.wal.IndexedWALEditCodec");
    return conf;
  }

  private static void publish(Configuration client, Path folder) throws IOException {
    Path draft = Files.createDirectories(folder).resolve("draft.xml");
    try (OutputStream out = Files.newOutputStream(draft)) {
      client.writeXml(out);
    }
    Files.move(draft, folder.resolve("hbase-site.xml"), StandardCopyOption.ATOMIC_MOVE);
  }
}
