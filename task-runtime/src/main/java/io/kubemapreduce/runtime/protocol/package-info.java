/** What workers and their coordinator tell each other. The worker always speaks first. */
@NullMarked
package io.kubemapreduce.runtime.protocol;

import org.jspecify.annotations.NullMarked;
