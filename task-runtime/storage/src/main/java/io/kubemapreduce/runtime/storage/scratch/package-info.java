/** Temporary files on the local disk. */
@NullMarked
package io.kubemapreduce.runtime.storage.scratch;

import org.jspecify.annotations.NullMarked;
