package io.kubemapreduce.operator;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** The key that signs jobs' tokens. It lives in a Secret that the agents mount. */
final class SigningKey {
  private static final String SECRET = "kmr-signing-key";
  private static final String ENTRY = "key";
  private static final int RANDOM_BYTES = 32;

  private SigningKey() {}

  static byte[] readOrCreate(KubernetesClient client, String namespace) {
    try {
      client.resource(generate(namespace)).create();
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
    }
    Secret secret = client.secrets().inNamespace(namespace).withName(SECRET).require();
    String key =
        requireNonNull(
            secret.getData().get(ENTRY), "the Secret " + SECRET + " has no entry " + ENTRY);
    return Base64.getDecoder().decode(key);
  }

  private static Secret generate(String namespace) {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    return new SecretBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName(SECRET)
        .endMetadata()
        .withImmutable(true)
        .addToStringData(ENTRY, HexFormat.of().formatHex(random))
        .build();
  }
}
