/** The workers' protocol over HTTP. */
@NullMarked
package io.kubemapreduce.runtime.transport.coordination;

import org.jspecify.annotations.NullMarked;
