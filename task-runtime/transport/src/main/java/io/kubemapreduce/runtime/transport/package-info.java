/** HTTP between pods: JSON calls and byte streams, with a bearer token. */
@NullMarked
package io.kubemapreduce.runtime.transport;

import org.jspecify.annotations.NullMarked;
