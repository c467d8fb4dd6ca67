/** A step's result on its way to later steps. */
@NullMarked
package io.kubemapreduce.runtime.engine.result;

import org.jspecify.annotations.NullMarked;
