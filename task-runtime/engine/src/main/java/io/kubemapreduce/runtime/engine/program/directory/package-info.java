/** The directories among a job's files: listing, packing, unpacking and copying them. */
@NullMarked
package io.kubemapreduce.runtime.engine.program.directory;

import org.jspecify.annotations.NullMarked;
