package io.kubemapreduce.runtime.engine.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The scripts among a job's files. */
final class ScriptFiles {
  private static final Pattern NAME =
      Pattern.compile("(?i).*\\.(sh|bash|awk|sed|py|pl|rb|php|js|lua|r)");
  private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);
  private static final int MAX_BYTES = 1 << 20;

  private ScriptFiles() {}

  /** Takes the byte-order mark and CRLF out of a script, since kernels and shells do not. */
  static void clean(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      return;
    }
    String text = Files.readString(file, ISO_8859_1);
    String unmarked =
        text.startsWith(BYTE_ORDER_MARK) ? text.substring(BYTE_ORDER_MARK.length()) : text;
    boolean isScript = unmarked.startsWith("#!") || NAME.matcher(file.toString()).matches();
    // An archive may start with #! too.
    if (isScript && text.indexOf(0) < 0) {
      Files.writeString(file, unmarked.replace("\r\n", "\n"), ISO_8859_1);
    }
  }
}
