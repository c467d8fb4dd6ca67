package io.kubemapreduce.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.time.Instant;
import java.util.Base64;

/** MinIO's own account of its traffic. */
public final class MinioMetrics {
  private MinioMetrics() {}

  /** Returns how many bytes MinIO has sent in all its S3 answers. */
  public static long sentBytes(Testbed testbed) throws IOException {
    URLConnection metrics =
        URI.create(testbed.s3Endpoint() + "/minio/metrics/v3/api/requests")
            .toURL()
            .openConnection();
    metrics.setRequestProperty("Authorization", "Bearer " + token());
    try (InputStream in = metrics.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith("minio_api_requests_traffic_sent_bytes"))
          .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
          .sum();
    }
  }

  /** The token that {@code mc admin prometheus generate} makes. */
  private static String token() {
    String claims =
        "{\"iss\":\"prometheus\",\"sub\":\"minioadmin\",\"exp\":%d}"
            .formatted(Instant.now().getEpochSecond() + 600);
    String signed =
        encode("{\"alg\":\"HS512\",\"typ\":\"JWT\"}".getBytes(UTF_8))
            + "."
            + encode(claims.getBytes(UTF_8));
    return signed
        + "."
        + encode(
            Hashing.hmacSha512("minioadmin".getBytes(UTF_8)).hashString(signed, UTF_8).asBytes());
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
