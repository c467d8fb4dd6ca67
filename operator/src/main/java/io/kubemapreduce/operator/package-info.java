/** The operator's start, and its loop: observe, decide, act. */
@NullMarked
package io.kubemapreduce.operator;

import org.jspecify.annotations.NullMarked;
