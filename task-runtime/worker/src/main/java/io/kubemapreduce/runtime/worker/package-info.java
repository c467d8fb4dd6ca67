/** The loop of a map or reduce worker, and the attempts that it runs. */
@NullMarked
package io.kubemapreduce.runtime.worker;

import org.jspecify.annotations.NullMarked;
