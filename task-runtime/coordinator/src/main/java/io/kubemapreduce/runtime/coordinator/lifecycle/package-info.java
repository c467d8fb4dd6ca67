/** A job's steps in storage, from taking its journal over to its commit. */
@NullMarked
package io.kubemapreduce.runtime.coordinator.lifecycle;

import org.jspecify.annotations.NullMarked;
