/** HTTP between pods: JSON calls and byte streams, with a bearer token. */
@NullMarked
package io.kubemapreduce.runtime.http;

import org.jspecify.annotations.NullMarked;
