package io.kubemapreduce.runtime.engine.input.warc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.engine.input.compression.Compression;
import io.kubemapreduce.runtime.engine.input.compression.DecodingStream;
import io.kubemapreduce.runtime.engine.input.compression.RawDeflateStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Undoes the chunking and compression of an HTTP body.
 *
 * <p>Some crawlers have done that and left the headers, and some servers' headers are wrong. So a
 * coding is undone only if it accounts for every byte; otherwise the body stays as it is. jwarc's
 * own decoders fail or stop part of the way through such a body.
 */
final class HttpBody {
  /** A body can be made to decompress to itself. */
  private static final int MAX_CODINGS = 4;

  private static final int BUFFER_BYTES = 16 << 10;
  private static final Pattern CHUNK_SIZE =
      Pattern.compile("0*(\\p{XDigit}{1,8})[ \\t]*+(?:;[^\\n]*+|\\r?)\\n");
  private static final Pattern LINE_END = Pattern.compile("\\r?\\n");
  private static final Pattern TRAILER = Pattern.compile("[\\w-]++:[^\\n]*+\\n");
  private static final Pattern LAST_LINE_ENDS = Pattern.compile("[\\r\\n]*+");
  private static final Pattern CUT_FRAMING = Pattern.compile("\\p{XDigit}*+\\r?");

  private final boolean isTruncated;
  private final int maxBytes;

  /** Takes whether the crawler says that it cut the body, whose codings then may lack their end. */
  HttpBody(boolean isTruncated, int maxBytes) {
    this.isTruncated = isTruncated;
    this.maxBytes = maxBytes;
  }

  /** Stops early, with more than the limit, if the body is too large. */
  byte[] decode(byte[] stored, Headers headers) {
    List<String> codings = new ArrayList<>(headers.items("Content-Encoding"));
    codings.addAll(headers.items("Transfer-Encoding"));
    byte[] body = stored;
    for (String coding : Lists.reverse(codings).stream().limit(MAX_CODINGS).toList()) {
      if (body.length <= maxBytes) {
        body = undo(coding, body).orElse(body);
      }
    }
    return body;
  }

  private Optional<byte[]> undo(String coding, byte[] body) {
    return switch (coding) {
      case "chunked" -> unchunk(body);
      case "gzip", "x-gzip" -> decompress(body, Compression.GZIP::decompress);
      case "br" -> decompress(body, Compression.BROTLI::decompress);
      case "zstd" -> decompress(body, Compression.ZSTD::decompress);
      // Servers disagree on whether it has zlib's header.
      case "deflate" ->
          decompress(body, Compression.ZLIB::decompress)
              .or(() -> decompress(body, RawDeflateStream::new));
      default -> Optional.empty();
    };
  }

  private Optional<byte[]> decompress(byte[] body, DecodingStream.Decoder decoder) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    // A read that meets the cut loses what it had decoded.
    byte[] buffer = new byte[isTruncated ? 1 : BUFFER_BYTES];
    try (InputStream in = decoder.open(new ByteArrayInputStream(body))) {
      int count;
      while ((count = in.read(buffer)) >= 0) {
        out.write(buffer, 0, count);
        if (out.size() > maxBytes) {
          return Optional.of(out.toByteArray());
        }
      }
      boolean hasRest = in instanceof RawDeflateStream raw && raw.usedBytes() < body.length;
      return hasRest ? Optional.empty() : Optional.of(out.toByteArray());
    } catch (EOFException e) {
      return partial(out);
    } catch (IOException | RuntimeException e) {
      return Optional.empty();
    }
  }

  private Optional<byte[]> unchunk(byte[] body) {
    Matcher framing = CHUNK_SIZE.matcher(new String(body, ISO_8859_1));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    while (startsWith(framing, CHUNK_SIZE)) {
      long size = Long.parseLong(framing.group(1), 16);
      int start = framing.end();
      int present = (int) Math.min(size, body.length - start);
      out.write(body, start, present);
      framing.region(start + present, body.length);
      if (size == 0) {
        while (startsWith(framing, TRAILER)) {
          framing.region(framing.end(), body.length);
        }
        return framing.usePattern(LAST_LINE_ENDS).matches()
            ? Optional.of(out.toByteArray())
            : Optional.empty();
      }
      if (!startsWith(framing, LINE_END)) {
        break;
      }
      framing.region(framing.end(), body.length);
    }
    return framing.usePattern(CUT_FRAMING).matches() ? partial(out) : Optional.empty();
  }

  private static boolean startsWith(Matcher framing, Pattern next) {
    return framing.usePattern(next).lookingAt();
  }

  private Optional<byte[]> partial(ByteArrayOutputStream decoded) {
    return isTruncated && decoded.size() > 0
        ? Optional.of(decoded.toByteArray())
        : Optional.empty();
  }
}
