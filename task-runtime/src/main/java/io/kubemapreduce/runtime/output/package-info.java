/** Writing part files as uploads that stay hidden, and the commit that makes them appear. */
@NullMarked
package io.kubemapreduce.runtime.output;

import org.jspecify.annotations.NullMarked;
