/** The entry to Hadoop's class loader. */
@NullMarked
package io.kubemapreduce.hadoop;

import org.jspecify.annotations.NullMarked;
