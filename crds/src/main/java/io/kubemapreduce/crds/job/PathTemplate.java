package io.kubemapreduce.crds.job;

import com.google.common.base.CharMatcher;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.GlobSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An input's or an output's path as the spec has it, in which {@code $(NAME)} is that parameter if
 * there is one. A value stays text, and can only lead deeper. A spec is never rewritten with the
 * values, so none can be expanded twice.
 */
public final class PathTemplate {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");
  private static final Pattern URL_START = Pattern.compile("([A-Za-z0-9+.-]+)://([^/]*)");
  private static final Pattern ROOT = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]*");
  private static final int MAX_LENGTH = 2_048;

  /**
   * Hadoop cuts a list of paths at commas, finds schemes by colons, and loses escapes in braces.
   */
  private static final CharMatcher UNSAFE_FOR_HADOOP = CharMatcher.anyOf("\\*?[]{},:");

  /** A parameter's value, and where that stands in the text. */
  private record Use(String name, String value, int start) {
    int end() {
      return start + value.length();
    }
  }

  private final String written;
  private final boolean isInput;
  private final boolean isForHadoop;
  private final String text;
  private final List<Use> uses = new ArrayList<>();

  PathTemplate(
      String written, Map<String, String> parameters, boolean isInput, boolean isForHadoop) {
    this.written = written;
    this.isInput = isInput;
    this.isForHadoop = isForHadoop;
    StringBuilder filled = new StringBuilder();
    Matcher reference = REFERENCE.matcher(written);
    while (reference.find()) {
      String value = parameters.get(reference.group(1));
      if (value != null) {
        reference.appendReplacement(filled, "");
        uses.add(new Use(reference.group(1), value, filled.length()));
        filled.append(value);
      }
    }
    text = reference.appendTail(filled).toString();
  }

  /**
   * Returns the path to read or write. In an input's, which is a glob, the values are escaped.
   *
   * @throws FatalException if a value would lead out of the path
   */
  public String resolve() {
    int keyStart = checkRoot();
    for (Use use : uses) {
      checkValue(use);
      if (use.start >= keyStart) {
        checkSegments(use);
      }
    }
    String path = isInput ? escaped() : text;
    if (!uses.isEmpty() && path.length() > MAX_LENGTH) {
      throw new FatalException(
          "With its parameters, the path %s has more than %d characters."
              .formatted(written, MAX_LENGTH));
    }
    return path;
  }

  /** Returns the path with its values, to show to people. It may be one that is refused. */
  @Override
  public String toString() {
    return text;
  }

  /** Checks the scheme and the bucket or dataset, and returns where the rest starts. */
  private int checkRoot() {
    Matcher url = URL_START.matcher(text);
    if (!url.lookingAt()) {
      if (text.startsWith("/") && !written.startsWith("/")) {
        throw refusal(uses.get(0), "would make the path absolute");
      }
      return 0;
    }
    if (!written.startsWith(url.group(1) + "://")) {
      throw refusal(uses.get(0), "would give the path a scheme");
    }
    boolean hasBucket = url.group(1).matches("s3a?");
    Matcher unknown = REFERENCE.matcher(url.group(2));
    if (hasBucket && unknown.find() && isWritten(url.start(2) + unknown.start())) {
      throw new FatalException(
          "The path %s has %s in its bucket, but there is no such parameter."
              .formatted(written, unknown.group()));
    }
    boolean isName = ROOT.matcher(url.group(2)).matches();
    for (Use use : uses) {
      if (use.start <= url.end() && (!isName || use.value.contains("/"))) {
        throw refusal(use, "does not make the name of a " + (hasBucket ? "bucket" : "dataset"));
      }
    }
    if (hasBucket && !isName) {
      throw new FatalException(
          "The path " + written + " does not start with the name of a bucket.");
    }
    return url.end() + 1;
  }

  private void checkValue(Use use) {
    if (CharMatcher.javaIsoControl().matchesAnyOf(use.value)) {
      throw new FatalException(
          "The parameter %s cannot stand in the path %s: it has a line break or another control character."
              .formatted(use.name, written));
    }
    if (isForHadoop && UNSAFE_FOR_HADOOP.matchesAnyOf(use.value)) {
      throw refusal(use, "has one of \\ * ? [ ] { } , : which Hadoop would not take as text");
    }
  }

  /**
   * Checks each segment that a value is part of or borders on. Whatever the path's own braces
   * choose, a bad segment has a bad piece between them, so they count as its ends.
   */
  private void checkSegments(Use use) {
    int start = use.start;
    while (start > 0 && !endsSegment(start - 1)) {
      start--;
    }
    while (start <= use.end()) {
      int end = start;
      while (end < text.length() && !endsSegment(end)) {
        end++;
      }
      String segment = text.substring(start, end);
      if (segment.matches("\\.{0,2}")) {
        throw refusal(
            use,
            "would make "
                + (segment.isEmpty() ? "an empty segment" : "the segment \"" + segment + "\""));
      }
      start = end + 1;
    }
    if (isInput && use.value.isEmpty() && isBesideGlob(use)) {
      throw refusal(use, "would let the glob beside it match more");
    }
  }

  private boolean endsSegment(int index) {
    char at = text.charAt(index);
    boolean hasChoices = isInput && (isForHadoop || written.contains("{"));
    return at == '/' || (hasChoices && "{,}".indexOf(at) >= 0 && isWritten(index));
  }

  /** Whether the spec's own text makes a glob of the name in which a value starts. */
  private boolean isBesideGlob(Use use) {
    for (int i = text.lastIndexOf('/', use.start - 1) + 1;
        i < text.length() && text.charAt(i) != '/';
        i++) {
      if ("*?[{,}".indexOf(text.charAt(i)) >= 0 && isWritten(i)) {
        return true;
      }
    }
    return false;
  }

  private boolean isWritten(int index) {
    return uses.stream().noneMatch(use -> use.start <= index && index < use.end());
  }

  private String escaped() {
    StringBuilder glob = new StringBuilder();
    int done = 0;
    for (Use use : uses) {
      String before = text.substring(done, use.start);
      glob.append(before);
      // A backslash that is left over would undo the value's first escape.
      if ((before.length() - CharMatcher.is('\\').trimTrailingFrom(before).length()) % 2 == 1) {
        glob.append('\\');
      }
      glob.append(
          GlobSyntax.escape(
              use.value, /* mayBeInSet= */ text.lastIndexOf('[', use.start - 1) >= 0));
      done = use.end();
    }
    return glob.append(text, done, text.length()).toString();
  }

  private FatalException refusal(Use use, String reason) {
    return new FatalException(
        "The parameter %s cannot stand in the path %s: %s %s."
            .formatted(
                use.name,
                written,
                use.value.isEmpty() ? "its empty value" : "its value \"" + use.value + "\"",
                reason));
  }
}
