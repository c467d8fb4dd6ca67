/** What Java jobs and script jobs have in common. */
@NullMarked
package io.kubemapreduce.runtime.engine.program;

import org.jspecify.annotations.NullMarked;
