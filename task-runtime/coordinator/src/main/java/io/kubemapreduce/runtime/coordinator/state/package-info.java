/** The journal's facts, and all that follows from them. */
@NullMarked
package io.kubemapreduce.runtime.coordinator.state;

import org.jspecify.annotations.NullMarked;
