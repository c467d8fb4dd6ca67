/** Runs jobs that are written against the Java API. */
@NullMarked
package io.kubemapreduce.runtime.engine.program.java;

import org.jspecify.annotations.NullMarked;
