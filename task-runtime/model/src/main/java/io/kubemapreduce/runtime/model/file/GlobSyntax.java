package io.kubemapreduce.runtime.model.file;

import java.util.regex.Pattern;

/** How plain text is written in an input's path, which is a glob. */
public final class GlobSyntax {
  private static final String SPECIAL = "\\\\*?\\[\\]{},";
  private static final Pattern ANYWHERE = Pattern.compile("[" + SPECIAL + "]");
  private static final Pattern IN_SET = Pattern.compile("[" + SPECIAL + "!^-]");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(" + IN_SET + ")");
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{\\\\]");

  private GlobSyntax() {}

  /** Returns a glob that matches only the text. More is special between brackets. */
  public static String escape(String text, boolean mayBeInSet) {
    return (mayBeInSet ? IN_SET : ANYWHERE).matcher(text).replaceAll("\\\\$0");
  }

  /** Undoes {@link #escape}, and leaves any other backslash. */
  public static String unescape(String glob) {
    return ESCAPE.matcher(glob).replaceAll("$1");
  }

  /** Whether a glob is more than escaped text. */
  public static boolean isPattern(String glob) {
    return WILDCARD.matcher(ESCAPE.matcher(glob).replaceAll("")).find();
  }
}
