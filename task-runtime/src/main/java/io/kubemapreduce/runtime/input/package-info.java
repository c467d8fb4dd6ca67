/** From paths to splits, and from a split to its records. */
@NullMarked
package io.kubemapreduce.runtime.input;

import org.jspecify.annotations.NullMarked;
