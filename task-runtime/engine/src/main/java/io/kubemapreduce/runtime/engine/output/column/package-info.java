/** Gives an output's records their columns, and makes values fit the columns' types. */
@NullMarked
package io.kubemapreduce.runtime.engine.output.column;

import org.jspecify.annotations.NullMarked;
