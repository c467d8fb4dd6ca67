/** The background conversation with each job's coordinator. */
@NullMarked
package io.kubemapreduce.operator.sync;

import org.jspecify.annotations.NullMarked;
