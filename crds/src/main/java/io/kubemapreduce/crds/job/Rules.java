package io.kubemapreduce.crds.job;

/**
 * The expressions and the wording that the CRD's rules share with the checks of a local run. Each
 * expression means the same to RE2 and to Java, and each message follows the name of a field.
 */
public final class Rules {
  public static final String ONE_PROGRAM = "must have exactly one of streaming and java";
  public static final String MAP_ONLY =
      "cannot be 0 with a streaming combiner or reducer, because 0 runs the mapper alone";
  public static final String ONE_SOURCE =
      "must be exactly one of {name, content}, {name, from} and {configMap}";
  public static final String UNIQUE_FILES = "must not repeat a file name";

  public static final String FORMAT = "^text$";
  public static final String FORMAT_MESSAGE = "must be text";

  /** No user name or password, which would end up in messages. */
  public static final String ENDPOINT = "^https?://[^/@?#\\s]+/?$";

  public static final String ENDPOINT_MESSAGE = "must be http://HOST[:PORT] or https://HOST[:PORT]";

  public static final String FILE_NAME =
      "^(\\.?[^./\\x00-\\x1f]|\\.\\.[^/\\x00-\\x1f])[^/\\x00-\\x1f]*$";
  public static final String FILE_NAME_MESSAGE =
      "must be a plain file name: not . or .., and with no slash or control character";

  public static final String PARAMETER_NAME = "^[A-Za-z_][A-Za-z0-9_]*$";
  public static final String PARAMETER_NAME_MESSAGE =
      "must have only letters, digits and _ in a name, and no digit first";

  /** A positive quantity. The suffix m is left out: 64m is less than a byte, and never meant. */
  public static final String BYTE_SIZE =
      "^\\+?(0*[1-9][0-9]*(\\.[0-9]*)?|0*\\.0*[1-9][0-9]*)([KMGTPE]i|[kMGTPE]|[eE]\\+?[0-9]{1,2})?$";

  public static final String BYTE_SIZE_MESSAGE =
      "must be a positive number of bytes, such as 4096, 500k, 64Mi or 1Gi";

  /** The start of an S3 URL, up to the end of its bucket. */
  public static final String BUCKET = "^s3a?://[A-Za-z0-9][A-Za-z0-9._-]*";

  static final String IS_OBJECT_NAME = "self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')";
  static final String OBJECT_NAME_MESSAGE =
      "must be the name of an object in the job's namespace: lower-case letters, digits, - and .";

  static final String CLUSTER_FILE = BUCKET + "/.|^/.";

  private Rules() {}
}
