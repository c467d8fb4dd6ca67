/** What to do about an observation, as a function with no I/O. */
@NullMarked
package io.kubemapreduce.operator.decide;

import org.jspecify.annotations.NullMarked;
