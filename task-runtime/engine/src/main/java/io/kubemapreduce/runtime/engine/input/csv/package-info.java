/** Reads CSV, also from the middle of a file. */
@NullMarked
package io.kubemapreduce.runtime.engine.input.csv;

import org.jspecify.annotations.NullMarked;
