package io.kubemapreduce.hadooptests;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** Hadoop's NameNode and one DataNode, in this process and on the loopback address alone. */
final class Hdfs implements AutoCloseable {
  static final String DATA_HOST = "localhost";

  final FileSystem files;
  private final NameNode nameNode;
  private final DataNode dataNode;

  Hdfs(Path directory) throws IOException, InterruptedException {
    Configuration settings = new HdfsConfiguration();
    settings.set("hadoop.tmp.dir", directory.toString());
    settings.set("fs.defaultFS", "hdfs://127.0.0.1:0");
    for (String address :
        List.of(
            "namenode.http-address",
            "datanode.address",
            "datanode.http.address",
            "datanode.ipc.address")) {
      settings.set("dfs." + address, "127.0.0.1:0");
    }
    settings.set("dfs.datanode.hostname", DATA_HOST);
    settings.setInt("dfs.replication", 1);
    settings.setInt("dfs.namenode.fs-limits.min-block-size", 0);
    DefaultMetricsSystem.setMiniClusterMode(true); // Lets two daemons share a process.
    NameNode.format(settings);
    nameNode = new NameNode(settings);
    settings.set("fs.defaultFS", url());
    settings.set(
        "dfs.namenode.rpc-address", "127.0.0.1:" + nameNode.getNameNodeAddress().getPort());
    dataNode = DataNode.createDataNode(new String[0], settings);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> nameNode.getNamesystem().getCapacityRemaining() > 0);
    files = FileSystem.newInstance(settings);
  }

  String url() {
    return "hdfs://127.0.0.1:" + nameNode.getNameNodeAddress().getPort();
  }

  @Override
  public void close() throws IOException {
    files.close();
    dataNode.shutdown();
    nameNode.stop();
  }
}
