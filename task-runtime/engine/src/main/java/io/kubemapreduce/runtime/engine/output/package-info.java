/** Writes records to part files. */
@NullMarked
package io.kubemapreduce.runtime.engine.output;

import org.jspecify.annotations.NullMarked;
