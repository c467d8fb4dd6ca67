package io.kubemapreduce.runtime.engine.input.warc;

import io.kubemapreduce.api.Row;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.netpreserve.jwarc.HttpParser;

/** What comes before the body of an HTTP message. A request has no status. */
record HttpHead(@Nullable Long status, Headers headers) {
  private static final List<String> COLUMNS = List.of("status", "contentType", "headers");

  /** Returns nothing unless the lines are one whole head. */
  static Optional<HttpHead> parse(byte[] lines, boolean isRequest) {
    HttpParser parser = new HttpParser();
    if (isRequest) {
      parser.lenientRequest();
    } else {
      parser.lenientResponse();
    }
    ByteBuffer bytes = ByteBuffer.wrap(lines);
    parser.parse(bytes);
    if (!parser.isFinished() || bytes.hasRemaining()) {
      return Optional.empty();
    }
    Long status = isRequest ? null : Long.valueOf(parser.status());
    return Headers.of(parser.headers()).map(headers -> new HttpHead(status, headers));
  }

  Row toRow() {
    return new Row(
        COLUMNS, Arrays.asList(status, headers.firstValue("Content-Type"), headers.toMap()));
  }
}
