/** Gets a file's bytes from a store, a node or a cache. */
@NullMarked
package io.kubemapreduce.runtime.engine.input.source;

import org.jspecify.annotations.NullMarked;
