/** Reads a split's records. The packages below are its layers: source, compression, format. */
@NullMarked
package io.kubemapreduce.runtime.engine.input;

import org.jspecify.annotations.NullMarked;
