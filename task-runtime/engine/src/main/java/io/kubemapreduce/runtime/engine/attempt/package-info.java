/** What every part of the engine is given for one attempt. */
@NullMarked
package io.kubemapreduce.runtime.engine.attempt;

import org.jspecify.annotations.NullMarked;
