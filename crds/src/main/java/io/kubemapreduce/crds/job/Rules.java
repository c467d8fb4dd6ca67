package io.kubemapreduce.crds.job;

/**
 * The expressions and the wording that the CRD's rules share with the checks of a local run. Each
 * expression means the same to RE2 and to Java, and each message follows the name of a field.
 */
public final class Rules {
  public static final String ONE_PROGRAM = "must have exactly one of streaming, java and hadoop";
  public static final String PATHS =
      "must have input and output, or else hadoop with its paths in args";
  public static final String HADOOP_OPTIONS = "is only for the dialect hadoop";
  public static final String MAP_ONLY =
      "cannot be 0 with a streaming combiner, reducer, aggregate or sort, because 0 runs the mapper alone";
  public static final String ONE_SOURCE =
      "must be exactly one of {name, content}, {name, from} and {configMap}";
  public static final String UNIQUE_FILES = "must not repeat a file name";

  public static final String AGGREGATE_ALONE =
      "takes the place of a combiner and a reducer, so set it or them";
  public static final String AGGREGATE_SORT = "may name only key fields in a job with an aggregate";
  public static final String WITHIN_KEY = "must not be more than keyFields";

  /** A misspelt format is not taken for a class, whose name has a package or a capital first. */
  private static final String CLASS_NAME = "[A-Z][\\w$]*[a-z][\\w$]*|[\\w$]+(\\.[\\w$]+)+";

  public static final String INPUT_FORMAT = "^(text|keyValue|csv|wholeFile|" + CLASS_NAME + ")$";
  public static final String INPUT_FORMAT_MESSAGE =
      "must be text, keyValue, csv, wholeFile or the name of a class";
  public static final String OUTPUT_FORMAT =
      "^(text|csv|spreadsheet|jsonLines|" + CLASS_NAME + ")$";
  public static final String OUTPUT_FORMAT_MESSAGE =
      "must be text, csv, spreadsheet, jsonLines or the name of a class";

  public static final String SEPARATOR = "^[^\\n\\r\\x22\\x{80}-\\x{10FFFF}]$";
  public static final String SEPARATOR_MESSAGE =
      "must be one ASCII character other than a quote or a line break; a tab is \"\\t\", in double quotes";

  /** No user name or password, which would end up in messages. */
  public static final String ENDPOINT = "^https?://[^/@?#\\s\\x0b]+/?$";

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

  public static final String QUANTITY =
      "^\\+?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$";

  public static final String OBJECT_NAME = "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$";
  public static final String OBJECT_NAME_MESSAGE =
      "must be the name of an object in the job's namespace: lower-case letters, digits, - and .";

  /** The start of an S3 URL, up to the end of its bucket. */
  public static final String BUCKET = "^s3a?://[A-Za-z0-9][A-Za-z0-9._-]*";

  static final String IS_BYTE_SIZE = "string(self).matches(r'" + BYTE_SIZE + "')";
  static final String IS_OBJECT_NAME = "self.matches('" + OBJECT_NAME + "')";

  static final String CLUSTER_FILE = BUCKET + "/.|^/.";

  private Rules() {}
}
