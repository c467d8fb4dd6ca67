/** What workers tell their coordinator and the agents. The worker always speaks first. */
@NullMarked
package io.kubemapreduce.runtime.model.protocol;

import org.jspecify.annotations.NullMarked;
