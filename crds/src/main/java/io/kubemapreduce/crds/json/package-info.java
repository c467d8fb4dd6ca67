/** The one JSON dialect of messages and stored records. */
@NullMarked
package io.kubemapreduce.crds.json;

import org.jspecify.annotations.NullMarked;
