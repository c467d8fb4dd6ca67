/**
 * What workers, drivers and kmr ask of a coordinator and the agents. The caller always speaks
 * first.
 */
@NullMarked
package io.kubemapreduce.runtime.model.protocol;

import org.jspecify.annotations.NullMarked;
