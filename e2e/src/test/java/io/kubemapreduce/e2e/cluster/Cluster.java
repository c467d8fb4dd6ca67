package io.kubemapreduce.e2e.cluster;

import java.nio.file.Path;
import java.util.List;

/**
 * A running cluster with MinIO, the product as {@code e2e/install} declares it, and the Secret
 * {@code minio}. Pods reach MinIO at {@code http://minio.default.svc:9000}.
 */
interface Cluster extends AutoCloseable {
  Path kubeconfig();

  /** Returns the program to run as kubectl. */
  String kubectl();

  /** Returns an image that the nodes can get, with Python, no Java, and root as its user. */
  String pythonImage();

  /** Returns the program to run as helm. */
  String helm();

  /** Returns MinIO's URL, as this machine reaches it. */
  String s3Endpoint();

  /** Returns the words to put before a command for it to run on the node. */
  List<String> onNode(String node);

  @Override
  void close();
}
