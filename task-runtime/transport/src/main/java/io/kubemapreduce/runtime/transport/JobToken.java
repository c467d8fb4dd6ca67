package io.kubemapreduce.runtime.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.model.id.JobId;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The bearer token that opens one job's coordinator, and its files at the agents. */
public final class JobToken {
  private static final String ALGORITHM = "HmacSHA256";

  private JobToken() {}

  /** Derives a job's token, so that an agent needs only the key to check it. */
  public static String sign(byte[] key, JobId job) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      String subject = String.join("/", job.namespace(), job.name(), job.uid());
      return HexFormat.of().formatHex(mac.doFinal(subject.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("cannot sign with " + ALGORITHM, e);
    }
  }
}
