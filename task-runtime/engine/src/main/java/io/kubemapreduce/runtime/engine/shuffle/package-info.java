/** Where sorted partitions are kept between stages. */
@NullMarked
package io.kubemapreduce.runtime.engine.shuffle;

import org.jspecify.annotations.NullMarked;
