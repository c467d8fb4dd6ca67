/** Reads web archives: WARC, and WET and WAT, which have its layout. */
@NullMarked
package io.kubemapreduce.runtime.engine.input.warc;

import org.jspecify.annotations.NullMarked;
