/** Files, the splits that tasks read of them, and the uploads that tasks write. */
@NullMarked
package io.kubemapreduce.runtime.model.file;

import org.jspecify.annotations.NullMarked;
