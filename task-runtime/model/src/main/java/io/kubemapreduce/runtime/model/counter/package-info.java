/** What tasks count. */
@NullMarked
package io.kubemapreduce.runtime.model.counter;

import org.jspecify.annotations.NullMarked;
