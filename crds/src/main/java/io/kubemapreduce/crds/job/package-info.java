/** The MapReduceJob resource. A field that the user left out is null; "OrDefault" fills it in. */
@NullMarked
package io.kubemapreduce.crds.job;

import org.jspecify.annotations.NullMarked;
