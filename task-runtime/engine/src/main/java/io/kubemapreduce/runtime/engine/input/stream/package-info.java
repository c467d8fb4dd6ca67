/** Small streams that the layers of input share. */
@NullMarked
package io.kubemapreduce.runtime.engine.input.stream;

import org.jspecify.annotations.NullMarked;
