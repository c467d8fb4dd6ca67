/** A job's status, from its progress. */
@NullMarked
package io.kubemapreduce.operator.status;

import org.jspecify.annotations.NullMarked;
