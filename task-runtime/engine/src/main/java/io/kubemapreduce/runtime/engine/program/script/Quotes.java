package io.kubemapreduce.runtime.engine.program.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;

/** Puts a script's keys and lines into messages. */
final class Quotes {
  private static final int MAX_CHARACTERS = 60;
  private static final int DECODED_BYTES = 1024;

  private Quotes() {}

  static String of(byte[] bytes, int start, int length) {
    String text = new String(bytes, start, Math.min(length, DECODED_BYTES), UTF_8);
    return '"' + Ascii.truncate(text, MAX_CHARACTERS, "...") + '"';
  }
}
