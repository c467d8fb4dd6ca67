/**
 * What the operator and a coordinator tell each other. Each message holds the whole state, so any
 * may be lost or repeated.
 */
@NullMarked
package io.kubemapreduce.runtime.model.sync;

import org.jspecify.annotations.NullMarked;
