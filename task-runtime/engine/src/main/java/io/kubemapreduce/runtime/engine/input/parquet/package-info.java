/**
 * Reads Parquet. The footer and the page headers are parsed by parquet-java. Pages are decoded
 * here, because its decoders allocate whatever a run or a block declares, and its file reader needs
 * Hadoop.
 */
@NullMarked
package io.kubemapreduce.runtime.engine.input.parquet;

import org.jspecify.annotations.NullMarked;
