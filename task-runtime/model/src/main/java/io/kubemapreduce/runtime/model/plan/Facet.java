package io.kubemapreduce.runtime.model.plan;

/**
 * One of the things that decide a map's output. A kept output serves only while all are the same.
 */
public enum Facet {
  /** The split's files, and their versions. */
  INPUT,
  /** The mapper's and the combiner's commands, or the job's class. */
  PROGRAM,
  /** The program's files and jars, and the steps' results that it gets as files. */
  FILES,
  PARAMETERS,
  /** How the input is cut into records. */
  FORMAT,
  /** The partitions and the order of keys, or the forms in which later steps read the records. */
  PARTITIONING,
  /** How part files are written. It counts only for a map that writes some. */
  OUTPUT,
  /** The images and the template of the map pods. */
  IMAGE,
  ENGINE
}
