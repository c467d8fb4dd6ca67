/** The journal and the history, as files. */
@NullMarked
package io.kubemapreduce.runtime.coordinator.journal;

import org.jspecify.annotations.NullMarked;
