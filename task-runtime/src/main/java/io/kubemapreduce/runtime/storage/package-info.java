/** S3 and the local disk behind one interface, and the search for the files that a path names. */
@NullMarked
package io.kubemapreduce.runtime.storage;

import org.jspecify.annotations.NullMarked;
