package io.kubemapreduce.runtime.worker;

import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.program.java.JobClassLoader;

/**
 * A job's program and its classes, for one attempt at a time. A script job may have classes too,
 * for its formats.
 */
record LoadedProgram(ProgramSource source, JobClassLoader classes) {}
