/** Reads Avro's container files. */
@NullMarked
package io.kubemapreduce.runtime.engine.input.avro;

import org.jspecify.annotations.NullMarked;
