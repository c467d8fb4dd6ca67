package io.kubemapreduce.runtime.engine.attempt;

/** Makes instances of the classes that a job's spec names. */
public interface UserClasses {
  /** Takes the field of the spec that names the class, for the message if that fails. */
  <T> T create(String className, Class<T> type, String field);
}
