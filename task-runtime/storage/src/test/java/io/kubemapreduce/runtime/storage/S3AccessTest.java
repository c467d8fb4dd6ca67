package io.kubemapreduce.runtime.storage;

import static io.kubemapreduce.runtime.storage.StandIn.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Trust and keys, against a stand-in for S3 and its token service that notes how it is asked. */
class S3AccessTest {
  private static final Location BUCKET = Location.parse("s3://bucket/in");
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private final HeldCertificate authority =
      new HeldCertificate.Builder().certificateAuthority(0).build();
  private final List<String> signers = new CopyOnWriteArrayList<>();
  private final List<String> exchanges = new CopyOnWriteArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private HttpsServer server;
  private Duration keyLifetime = Duration.ofHours(1);
  private Runnable onExpiredToken = () -> {};

  @TempDir private Path directory;

  @BeforeEach
  void start() throws IOException {
    HeldCertificate own =
        new HeldCertificate.Builder()
            .addSubjectAlternativeName("127.0.0.1")
            .signedBy(authority)
            .build();
    server = HttpsServer.create(LOOPBACK, 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(
            new HandshakeCertificates.Builder().heldCertificate(own).build().sslContext()));
    server.createContext("/", this::answer);
    server.start();
    environment.put("AWS_CA_BUNDLE", write("ca.crt", authority.certificatePem()).toString());
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aPrivateAuthorityIsTrustedOnlyWhenItIsGiven() throws IOException {
    list(client(settings()));
    environment.remove("AWS_CA_BUNDLE");

    assertThat(signers).containsExactly("anonymous");
    assertThatThrownBy(() -> list(client(settings())))
        .isInstanceOf(FatalException.class)
        .hasMessageContainingAll("not trusted", "caConfigMap");
  }

  @Test
  void aBundleThatIsNotPemIsNamed() throws IOException {
    Path bundle = write("ca.crt", "not a certificate");

    assertThatThrownBy(() -> client(settings()))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining(bundle.toString());
  }

  @Test
  void aSessionTokenGoesWithItsKeys() throws IOException {
    environment.putAll(
        Map.of(
            "AWS_ACCESS_KEY_ID",
            "key",
            "AWS_SECRET_ACCESS_KEY",
            "secret",
            "AWS_SESSION_TOKEN",
            "token\n"));

    list(client(settings()));

    assertThat(signers).containsExactly("key token");
  }

  @Test
  void expiredKeysInAMountAreWaitedOut() throws IOException {
    write("AWS_ACCESS_KEY_ID", "key\n");
    write("AWS_SECRET_ACCESS_KEY", "secret");
    Path token = write("AWS_SESSION_TOKEN", "expired");
    Path renewed = write("renewed", "fresh");
    onExpiredToken = () -> assertThat(renewed.toFile().renameTo(token.toFile())).isTrue();

    list(client(settings().withKeysIn(directory)));

    assertThat(signers).containsExactly("key expired", "key fresh");
  }

  @Test
  void aWebIdentityIsExchangedAgainOnlyWhenItsKeysExpire() throws IOException {
    environment.put("AWS_WEB_IDENTITY_TOKEN_FILE", write("jwt", "first").toString());
    environment.put("AWS_ROLE_ARN", "reader");
    S3Client client = client(settings());

    keyLifetime = Duration.ZERO;
    list(client);
    keyLifetime = Duration.ofHours(1);
    write("jwt", "second");
    list(client);
    list(client);

    assertThat(exchanges)
        .satisfiesExactly(
            query -> assertThat(query).contains("WebIdentityToken=first", "RoleArn=reader"),
            query -> assertThat(query).contains("WebIdentityToken=second"));
    assertThat(signers).containsExactly("key-1 session", "key-2 session", "key-2 session");
  }

  @Test
  void aRefusedWebIdentityIsNotQuoted() throws IOException {
    environment.put("AWS_WEB_IDENTITY_TOKEN_FILE", write("jwt", "forged").toString());

    assertThatThrownBy(() -> list(client(settings())))
        .hasMessageContainingAll("no keys for the web identity", "403")
        .hasMessageNotContaining("forged");
  }

  private S3Settings settings() {
    String endpoint = "https://127.0.0.1:" + server.getAddress().getPort();
    return new S3Settings(
        new S3Settings.Service(endpoint, "us-east-1"), environment, Duration.ofMillis(500));
  }

  private static S3Client client(S3Settings settings) {
    return new S3Client(settings, new StoreRetries(settings.firstContactTimeout()));
  }

  private static void list(S3Client client) throws IOException {
    new S3Pages(client, BUCKET, "", "").next();
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String query = exchange.getRequestURI().getQuery();
    if (query.contains("AssumeRoleWithWebIdentity")) {
      exchanges.add(query);
      reply(
          exchange,
          query.contains("forged") ? 403 : 200,
          """
          <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
          <AccessKeyId>key-%d</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>
          <SessionToken>session</SessionToken><Expiration>%s</Expiration>
          </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>"""
              .formatted(
                  exchanges.size(),
                  Instant.now().plus(keyLifetime).truncatedTo(ChronoUnit.SECONDS)));
      return;
    }
    String signature = exchange.getRequestHeaders().getFirst("Authorization");
    String token = exchange.getRequestHeaders().getFirst("X-Amz-Security-Token");
    signers.add(
        signature == null
            ? "anonymous"
            : signature.replaceFirst(".*Credential=([^/]*).*", "$1 " + token));
    if ("expired".equals(token)) {
      onExpiredToken.run();
      reply(exchange, 400, "<Error><Code>ExpiredToken</Code><Message>expired</Message></Error>");
    } else {
      reply(
          exchange,
          200,
          "<ListBucketResult><Name>bucket</Name><IsTruncated>false</IsTruncated></ListBucketResult>");
    }
  }
}
