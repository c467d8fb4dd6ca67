/** Carries sorted partitions from maps to reducers. */
@NullMarked
package io.kubemapreduce.runtime.shuffle;

import org.jspecify.annotations.NullMarked;
