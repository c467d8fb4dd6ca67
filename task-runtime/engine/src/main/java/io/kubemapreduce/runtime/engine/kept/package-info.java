/** The form in which an incremental job keeps a map's output for later runs. */
@NullMarked
package io.kubemapreduce.runtime.engine.kept;

import org.jspecify.annotations.NullMarked;
