/** The programs that the image runs, each set up by the {@code PodContract} alone. */
@NullMarked
package io.kubemapreduce.runtime.runner.pod;

import org.jspecify.annotations.NullMarked;
