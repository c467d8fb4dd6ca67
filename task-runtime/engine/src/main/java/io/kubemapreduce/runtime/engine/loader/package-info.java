/** Turns the plan of a program, of whichever kind, into something that runs. */
@NullMarked
package io.kubemapreduce.runtime.engine.loader;

import org.jspecify.annotations.NullMarked;
