/** Lists input and cuts it into splits. */
@NullMarked
package io.kubemapreduce.runtime.engine.planning;

import org.jspecify.annotations.NullMarked;
