package io.kubemapreduce.api;

/**
 * A MapReduce program. Name the class in {@code spec.java.class}; it needs a public constructor
 * with no arguments.
 */
public interface Job {
  /**
   * Describes the job's stages. Each attempt at a task makes a new instance and calls this once, so
   * the stages may keep state for the length of their task.
   */
  Pipeline<?, ?> define(TaskContext context) throws Exception;
}
