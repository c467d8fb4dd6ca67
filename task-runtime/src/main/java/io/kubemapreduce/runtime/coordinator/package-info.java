/** The coordinator's I/O: planning, the journal, talk with workers and the operator, the commit. */
@NullMarked
package io.kubemapreduce.runtime.coordinator;

import org.jspecify.annotations.NullMarked;
