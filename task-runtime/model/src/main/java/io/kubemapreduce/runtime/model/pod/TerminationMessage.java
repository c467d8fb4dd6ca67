package io.kubemapreduce.runtime.model.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A job's last status, made to fit in a pod's termination message. That is JSON or, if it would be
 * too long, gzipped JSON in Base64. If even that is, the message is cut first and the program's
 * counters go next, then the engine's. The steps always stay.
 */
public final class TerminationMessage {
  static final int MAX_BYTES = 4096;

  private static final int SHORT_MESSAGE_LENGTH = 400;

  /** A message this long fits beside the most steps that a job may have, whatever is in both. */
  private static final int SHORTEST_MESSAGE_LENGTH = 60;

  private TerminationMessage() {}

  public static byte[] of(Progress result) {
    byte[] whole = Json.write(result);
    if (whole.length <= MAX_BYTES) {
      return whole;
    }
    Progress lean = withEngineCounters(result);
    return Stream.of(result, cut(result, SHORT_MESSAGE_LENGTH), cut(lean, SHORT_MESSAGE_LENGTH))
        .map(TerminationMessage::compress)
        .filter(bytes -> bytes.length <= MAX_BYTES)
        .findFirst()
        .orElseGet(
            () -> compress(Json.with(cut(result, SHORTEST_MESSAGE_LENGTH), "counters", Map.of())));
  }

  /** Returns the status in a termination message, if it holds one. */
  public static Optional<Progress> read(String message) {
    try {
      byte[] json = message.startsWith("{") ? message.getBytes(UTF_8) : decompress(message);
      return Optional.ofNullable(Json.read(json, Progress.class));
    } catch (IOException | IllegalArgumentException notProgress) {
      return Optional.empty();
    }
  }

  private static Progress cut(Progress result, int length) {
    String message = result.message();
    return message.codePointCount(0, message.length()) <= length
        ? result
        : result.withMessage(
            message.substring(0, message.offsetByCodePoints(0, length - 3)) + "...");
  }

  private static Progress withEngineCounters(Progress result) {
    Map<String, Long> counters = new LinkedHashMap<>(result.counters());
    counters.keySet().retainAll(Stream.of(EngineCounter.values()).map(Enum::name).toList());
    return Json.with(result, "counters", counters);
  }

  private static byte[] compress(Progress result) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(Json.write(result));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encode(bytes.toByteArray());
  }

  private static byte[] decompress(String message) throws IOException {
    byte[] bytes = Base64.getDecoder().decode(message);
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      return in.readAllBytes();
    }
  }
}
