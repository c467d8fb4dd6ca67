package io.kubemapreduce.runtime.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import com.sun.net.httpserver.HttpExchange;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;

/** One request, and the means to answer it. */
public final class Exchange {
  private static final int MAX_JSON_BYTES = 16 << 20;

  /** A refusal may quote the request. */
  private static final int MAX_REASON_LENGTH = 4_000;

  private final HttpExchange http;

  Exchange(HttpExchange http) {
    this.http = http;
  }

  public String path() {
    return http.getRequestURI().getRawPath();
  }

  /** Returns the path's segments, still percent-encoded. */
  public List<String> segments() {
    return Splitter.on('/').omitEmptyStrings().splitToList(path());
  }

  /** Returns a header's value, or nothing. */
  public String header(String name) {
    return requireNonNullElse(http.getRequestHeaders().getFirst(name), "");
  }

  /** Refuses the request unless it bears this token. */
  public void requireToken(String token) throws HttpFailure {
    String given = header("Authorization");
    if (!MessageDigest.isEqual(("Bearer " + token).getBytes(UTF_8), given.getBytes(UTF_8))) {
      throw new HttpFailure(HttpFailure.UNAUTHORIZED, "the job's token is missing or wrong");
    }
  }

  /** Returns the body's length, and refuses a request that does not state it. */
  public long contentLength() throws HttpFailure {
    Long length = Longs.tryParse(header("Content-Length"));
    if (length == null || length < 0) {
      throw new HttpFailure(HttpFailure.BAD_REQUEST, "the request needs a Content-Length");
    }
    return length;
  }

  public InputStream body() {
    return http.getRequestBody();
  }

  public <T> T json(Class<T> type) throws IOException {
    byte[] json = body().readNBytes(MAX_JSON_BYTES + 1);
    if (json.length > MAX_JSON_BYTES) {
      throw new HttpFailure(
          HttpFailure.TOO_LARGE, "a request may have " + MAX_JSON_BYTES + " bytes");
    }
    try {
      return Optional.ofNullable(Json.read(json, type))
          .orElseThrow(() -> new HttpFailure(HttpFailure.BAD_REQUEST, "bad request: null"));
    } catch (JacksonException e) {
      String fault =
          e.getCause() instanceof IllegalArgumentException || e.getCause() instanceof FatalException
              ? Causes.describe(e.getCause())
              : e.getOriginalMessage();
      throw new HttpFailure(HttpFailure.BAD_REQUEST, "bad request: " + fault);
    } catch (CharConversionException e) {
      throw new HttpFailure(HttpFailure.BAD_REQUEST, "bad request: it is not UTF-8");
    }
  }

  public void reply(Object answer) throws IOException {
    send(200, Json.write(answer));
  }

  public void replyWithText(String contentType, String text) throws IOException {
    http.getResponseHeaders().set("Content-Type", contentType);
    send(200, text.getBytes(UTF_8));
  }

  /** Begins an answer of a known length, so that the client notices if it is cut short. */
  public OutputStream replyWithBytes(long length) throws IOException {
    return begin(200, length);
  }

  void refuse(int status, String reason) throws IOException {
    if (http.getResponseCode() != -1) {
      throw new IOException(reason); // Too late for a status. The server drops the connection.
    }
    send(status, Ascii.truncate(reason, MAX_REASON_LENGTH, "...").getBytes(UTF_8));
  }

  private void send(int status, byte[] body) throws IOException {
    try (OutputStream out = begin(status, body.length)) {
      out.write(body);
    }
  }

  private OutputStream begin(int status, long length) throws IOException {
    http.sendResponseHeaders(status, length == 0 ? -1 : length);
    return http.getResponseBody();
  }
}
