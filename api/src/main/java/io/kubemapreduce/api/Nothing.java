package io.kubemapreduce.api;

/** The value of a key that has none. It takes no bytes, and output leaves it out. */
public enum Nothing {
  NOTHING
}
