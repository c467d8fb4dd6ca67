/** What the cluster's objects say about a job. */
@NullMarked
package io.kubemapreduce.operator.observe;

import org.jspecify.annotations.NullMarked;
