/** S3 and disks behind one interface, and the search for files in them. */
@NullMarked
package io.kubemapreduce.runtime.storage;

import org.jspecify.annotations.NullMarked;
