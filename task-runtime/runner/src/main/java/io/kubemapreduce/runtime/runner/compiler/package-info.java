/** Turns the resource into the engine's own plan. Nothing below this package sees a spec. */
@NullMarked
package io.kubemapreduce.runtime.runner.compiler;

import org.jspecify.annotations.NullMarked;
