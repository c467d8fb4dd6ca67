/** Writes Parquet files. Nothing else in the output loads Parquet's library. */
@NullMarked
package io.kubemapreduce.runtime.engine.output.parquet;

import org.jspecify.annotations.NullMarked;
