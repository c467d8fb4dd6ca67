/** Cuts a file's bytes into records. */
@NullMarked
package io.kubemapreduce.runtime.engine.input.format;

import org.jspecify.annotations.NullMarked;
