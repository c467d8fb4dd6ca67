package io.kubemapreduce.runtime.engine.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;

/** Makes the parts of WARC files, as strings with a character for each byte. */
final class WarcFiles {
  private WarcFiles() {}

  /** Takes headers that each end with CRLF. */
  static String record(String headers, String block) {
    return "WARC/1.1\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n"
        .formatted(headers, block.length(), block);
  }

  static String response(String warcHeaders, String block) {
    return record(
        "WARC-Type: response\r\nContent-Type: application/http; msgtype=response\r\n" + warcHeaders,
        block);
  }

  static String http(String headers, String body) {
    return "HTTP/1.1 200 OK\r\n" + headers + "\r\n\r\n" + body;
  }

  static String chunked(String body) {
    return "2;note=x\r\n%s\r\n%X\r\n%s\r\n0\r\nExpires: never\r\n\r\n"
        .formatted(body.substring(0, 2), body.length() - 2, body.substring(2));
  }

  static String gzip(String content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content.getBytes(ISO_8859_1));
    }
    return bytes.toString(ISO_8859_1);
  }

  static String deflate(String content, boolean isRaw) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, isRaw);
    try (OutputStream out = new DeflaterOutputStream(bytes, deflater)) {
      out.write(content.getBytes(ISO_8859_1));
    }
    deflater.end();
    return bytes.toString(ISO_8859_1);
  }
}
