package io.kubemapreduce.runtime.engine.sort;

/** An order of encoded keys other than that of their bytes. One thread at a time uses each. */
@FunctionalInterface
public interface KeyOrder {
  int compare(
      byte[] one, int oneStart, int oneLength, byte[] other, int otherStart, int otherLength);

  default int compare(RecordView one, RecordView other) {
    return compare(
        one.bytes(),
        one.keyStart(),
        one.keyLength(),
        other.bytes(),
        other.keyStart(),
        other.keyLength());
  }
}
