/** Records as lines of tab-separated fields, which is how scripts and text files have them. */
@NullMarked
package io.kubemapreduce.runtime.engine.fields;

import org.jspecify.annotations.NullMarked;
