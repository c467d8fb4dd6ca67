/** What a job is to do, in the engine's own terms. */
@NullMarked
package io.kubemapreduce.runtime.model.plan;

import org.jspecify.annotations.NullMarked;
