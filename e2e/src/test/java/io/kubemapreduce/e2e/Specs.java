package io.kubemapreduce.e2e;

/** The parts of a spec that many tests share. */
final class Specs {
  static final String WORD_COUNT = "java: {class: io.kubemapreduce.examples.WordCount}\n";
  static final String CAT = "streaming: {mapper: cat}\n";

  private Specs() {}

  /** Reads the bucket's {@code in} and writes its {@code out}. */
  static String paths(String bucket) {
    return "input: {paths: ['s3://%1$s/in']}\noutput: {path: 's3://%1$s/out'}\n".formatted(bucket);
  }
}
