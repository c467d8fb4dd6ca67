/** Recognises compressed files, and decompresses them. */
@NullMarked
package io.kubemapreduce.runtime.engine.input.compression;

import org.jspecify.annotations.NullMarked;
