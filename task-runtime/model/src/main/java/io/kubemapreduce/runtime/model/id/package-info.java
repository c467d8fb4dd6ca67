/**
 * The names of jobs, stages, tasks and attempts. Each reads the same in logs, files and the CLI.
 */
@NullMarked
package io.kubemapreduce.runtime.model.id;

import org.jspecify.annotations.NullMarked;
