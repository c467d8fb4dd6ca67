package io.kubemapreduce.runtime.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.kubemapreduce.runtime.model.id.JobId;

/** The bearer token that opens one job's coordinator, and its files at the agents. */
public final class JobToken {

  private JobToken() {}

  /** Derives a job's token, so that an agent needs only the key to check it. */
  public static String sign(byte[] key, JobId job) {
    String subject = String.join("/", job.namespace(), job.name(), job.uid());
    return Hashing.hmacSha256(key).hashString(subject, UTF_8).toString();
  }
}
