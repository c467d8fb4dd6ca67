/** How far a job has come. */
@NullMarked
package io.kubemapreduce.runtime.model.status;

import org.jspecify.annotations.NullMarked;
