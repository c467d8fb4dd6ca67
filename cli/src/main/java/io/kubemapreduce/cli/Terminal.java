package io.kubemapreduce.cli;

import com.google.common.base.CharMatcher;

/** Keeps a job's words from steering the terminal of whoever reads them. */
final class Terminal {
  private static final CharMatcher CONTROL =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\t\n"));

  private Terminal() {}

  static String plain(String text) {
    return CONTROL.replaceFrom(text, '?');
  }
}
