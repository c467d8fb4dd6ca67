/** The one JSON dialect of messages and stored records. */
@NullMarked
package io.kubemapreduce.runtime.model.json;

import org.jspecify.annotations.NullMarked;
